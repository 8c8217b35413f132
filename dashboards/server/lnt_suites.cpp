// LNT's REST routes of a suite: its schema, tests and orders, and its series.
#include "dashboards/server/lnt.h"
#include "harness/detect/ingest.h"
#include "harness/formats/lnt_schema.h"
#include "harness/formats/timestamp.h"
#include "harness/store/alert_store.h"

#include <algorithm>

namespace nightjar::server {
namespace {

/// LNT lacks this one; `nightjar import` asks it of a server that it copies.
Response listSuites(Call& call) {
  const std::vector<StoredSuite> suites = SuiteStore(call.database).all();
  return lntReply([&](JsonWriter& json) {
    json.key("suites").list(suites,
                            [&](const StoredSuite& suite) { json.value(suite.schema.name); });
  });
}

Response getSchema(Call& call) {
  return {.body = JsonWriter().raw(writeLntSchema(suiteOf(call).schema)).take()};
}

bool isJudgedAlike(const MetricSchema& one, const MetricSchema& other) {
  return one.biggerIsBetter == other.biggerIsBetter && one.ignoreSameHash == other.ignoreSameHash;
}

Response postSchema(Call& call) {
  const SuiteSchema given = readLntSchema(call.request.body, "the schema");
  if (given.name != call.captures.at("suite"))
    throw Refusal(400, "the schema is named {}, but the URL names the suite {}", cite(given.name),
                  cite(call.captures.at("suite")));
  lockImported(call.database);
  SuiteStore suites(call.database);
  const std::optional<StoredSuite> known = suites.find(given.name);
  const SuiteSchema saved = suites.save(given).schema;
  if (known && !std::ranges::equal(known->schema.metrics,
                                   std::span(saved.metrics).first(known->schema.metrics.size()),
                                   isJudgedAlike))
    for (const ImportedMachine& machine : ImportedStore(call.database).machines(saved.name))
      reviewMachine(call.database, machine.id);
  JsonWriter json;
  json.object(
      [&] { json.member("testsuite", saved.name).key("schema").raw(writeLntSchema(saved)); });
  return {201, json.take()};
}

Response listTests(Call& call) {
  const std::vector<StoredTest> tests = SuiteStore(call.database).tests(suiteOf(call).id);
  return lntReply([&](JsonWriter& json) {
    json.key("tests").list(tests, [&](const StoredTest& test) {
      json.object([&] { json.member("id", test.id).member("name", test.name); });
    });
  });
}

const char* columnType(MetricType type) {
  return type == MetricType::Real ? "FLOAT" : type == MetricType::Status ? "INTEGER" : "VARCHAR";
}

Response listFields(Call& call) {
  const SuiteSchema schema = suiteOf(call).schema;
  return lntReply([&](JsonWriter& json) {
    json.key("fields").list(schema.metrics, [&](const MetricSchema& metric) {
      json.object([&] {
        json.member("column_id", &metric - schema.metrics.data());
        json.member("column_name", metric.name).member("column_type", columnType(metric.type));
      });
    });
  });
}

Response getOrder(Call& call) {
  const StoredSuite suite = suiteOf(call);
  const Id id = idOf(call, "order");
  const std::optional<std::string> order = ImportedStore(call.database).findOrder(suite.id, id);
  if (!order)
    throw Refusal(404, "the suite {} has no order {}", cite(suite.schema.name), id);
  return lntReply([&](JsonWriter& json) {
    json.key("orders").list([&] {
      json.object([&] { json.member("id", id).members(orderKeys(*order, suite.schema)); });
    });
  });
}

/// The series that a path names by machine, test and field.
struct ChosenSeries {
  std::unique_ptr<Source> source;
  Id test = 0;
  std::uint32_t metric = 0;
};

ChosenSeries seriesOf(Call& call) {
  const std::string& name = call.captures.at("machine");
  const std::string& suite = call.captures.at("suite");
  const Id machine = parseId(name) ? *parseId(name) : machineOf(call, name).id;
  std::unique_ptr<Source> source = openSource(call.database, {Origin::Imported, machine});
  if (!source || source->info().group != suite)
    throw Refusal(404, "the suite {} has no machine {}", cite(suite), cite(name));
  const Id test = idOf(call, "test");
  const Id field = idOf(call, "field");
  if (field >= std::ssize(source->metrics()))
    throw Refusal(404, "the suite {} has no field {}", cite(suite), field);
  return {std::move(source), test, static_cast<std::uint32_t>(field)};
}

/// For a series of which nothing was found.
void requireTest(Call& call, Id test) {
  const StoredSuite suite = suiteOf(call);
  if (SuiteStore(call.database).testNames(suite.id, {test}).at(0).empty())
    throw Refusal(404, "the suite {} has no test {}", cite(suite.schema.name), test);
}

/// A graph gives an order as the list of the numbers in it.
void writeNumbers(JsonWriter& json, std::string_view order) {
  constexpr std::string_view digits = "0123456789";
  json.list([&] {
    for (std::size_t start = order.find_first_of(digits); start != order.npos;) {
      const std::size_t end = std::min(order.find_first_not_of(digits, start), order.size());
      start = std::min(order.find_first_not_of('0', start), end - 1);
      json.raw(order.substr(start, end - start));
      start = order.find_first_of(digits, end);
    }
  });
}

/// Reads enough of the newest runs for `limit` samples, or all.
SeriesSet readNewest(const ChosenSeries& chosen, std::optional<std::size_t> limit) {
  const SeriesFilter filter{.testIds = {chosen.test},
                            .metrics = {chosen.source->metrics()[chosen.metric].name}};
  SeriesSet set = chosen.source->read(chosen.source->runs(limit), filter);
  if (limit == set.runs.size() && (set.series.empty() || set.series[0].values.size() < limit))
    return chosen.source->read(chosen.source->runs(), filter);
  return set;
}

Response getGraph(Call& call) {
  std::optional<std::size_t> limit = call.request.countField("limit");
  if (limit == 0U)
    limit.reset();
  const ChosenSeries chosen = seriesOf(call);
  const SeriesSet set = readNewest(chosen, limit);
  if (set.series.empty())
    requireTest(call, chosen.test);
  JsonWriter json;
  json.list(set.series, [&](const Series& series) {
    std::size_t left = series.values.size();
    for (const Series::Point& point : series.points) {
      const RunInfo& run = set.runs[point.run];
      JsonWriter order;
      writeNumbers(order, run.order);
      std::string date = formatTimestamp(run.start);
      std::ranges::replace(date, 'T', ' ');
      JsonWriter about;
      about.object([&] {
        about.member("label", run.order).member("runID", std::to_string(run.id));
        about.member("date", date);
      });
      for (const double value : series.samples(point)) {
        if (limit && left-- > *limit)
          continue;
        json.list([&] {
          writeSample(json.raw(order.text()), value, set.metrics[series.metric].type, set.hashes);
          json.raw(about.text());
        });
      }
    }
  });
  return {.body = json.take()};
}

Response getRegressions(Call& call) {
  const ChosenSeries chosen = seriesOf(call);
  requireTest(call, chosen.test);
  JsonWriter json;
  json.list(AlertStore(call.database)
                .ofSeries(chosen.source->info().reference.id, chosen.test, chosen.metric),
            [&](const SeriesRegression& found) {
              json.object([&] {
                json.member("id", found.id).member("title", found.title);
                json.member("state", found.state);
                json.key("end_point").list([&] { json.value(found.order).value(found.value); });
              });
            });
  return {.body = json.take()};
}

} // namespace

void addLntSuiteRoutes(Routes& routes) {
  routes.insert(routes.end(),
                {{"GET", "/api/db_:db/v4", listSuites},
                 {"GET", restPattern("schema"), getSchema},
                 {"POST", restPattern("schema"), postSchema},
                 {"GET", restPattern("tests"), listTests},
                 {"GET", restPattern("fields"), listFields},
                 {"GET", restPattern("orders/:order"), getOrder},
                 {"GET", restPattern("graph/:machine/:test/:field"), getGraph},
                 {"GET", restPattern("regression/:machine/:test/:field"), getRegressions}});
}

} // namespace nightjar::server
