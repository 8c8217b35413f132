// Our own routes, under /api/v1. They read the nightly's jobs and imported machines alike.
#include "dashboards/server/json_writer.h"
#include "dashboards/server/routes.h"
#include "dashboards/server/run_comparison.h"
#include "harness/formats/timestamp.h"
#include "harness/input/place.h"

namespace nightjar::server {
namespace {

/// Tests times runs. This bounds the reply, which is held in memory.
constexpr std::size_t largestReading = 100'000;
/// What a request that names no test counts as.
constexpr std::size_t usualTests = 1000;

std::unique_ptr<Source> sourceNamed(Call& call, const std::string& name) {
  if (const std::optional<Reference> reference = Reference::parse(name))
    if (std::unique_ptr<Source> source = openSource(call.database, *reference))
      return source;
  throw Refusal(404, "there is no source {}; /api/v1/sources lists them", cite(name));
}

SeriesFilter filterOf(const Request& request) {
  return {.tests = request.allFields("test"), .metrics = request.allFields("metric")};
}

void writeSource(JsonWriter& json, const SourceInfo& source) {
  const bool nightly = source.reference.origin == Origin::Nightly;
  json.object([&] {
    json.member("id", source.reference.text()).member("origin", nightly ? "nightly" : "imported");
    json.member("name", source.name).member("group", source.group);
    json.key("keys").object([&] { json.members(source.keys); });
  });
}

void writeRun(JsonWriter& json, const RunInfo& run, const SourceInfo& source) {
  json.object([&] {
    json.member("id", Reference{source.reference.origin, run.id}.text());
    json.member("order", run.order).member("start", formatTimestamp(run.start) + "Z");
  });
}

void writeMetrics(JsonWriter& json, const std::vector<MetricSchema>& metrics) {
  json.key("metrics").list(metrics, [&](const MetricSchema& metric) {
    json.object([&] {
      json.member("name", metric.name).member("type", nameOf(metric.type));
      json.member("bigger_is_better", metric.biggerIsBetter).member("unit", metric.unit);
    });
  });
}

void writeValue(JsonWriter& json, double value, MetricType type, const SeriesSet& set) {
  if (type == MetricType::Hash)
    json.value(set.hashes.at(static_cast<std::size_t>(value)));
  else
    json.value(value);
}

void writeIdentity(JsonWriter& json, std::string_view test, const MetricSchema& metric,
                   std::string_view method) {
  json.member("test", test).member("metric", metric.name);
  if (!method.empty())
    json.member("method", method);
}

Response getSources(Call& call) {
  JsonWriter json;
  json.object([&] {
    json.key("sources").list(listSources(call.database),
                             [&](const SourceInfo& source) { writeSource(json, source); });
  });
  return {.body = json.take()};
}

Response getSource(Call& call) {
  const std::unique_ptr<Source> source = sourceNamed(call, call.captures.at("source"));
  JsonWriter json;
  json.object([&] {
    writeSource(json.key("source"), source->info());
    writeMetrics(json, source->metrics());
    json.key("runs").list(source->runs(call.request.countField("last")),
                          [&](const RunInfo& run) { writeRun(json, run, source->info()); });
  });
  return {.body = json.take()};
}

void writeSeries(JsonWriter& json, const Series& series, const SeriesSet& set) {
  const MetricSchema& metric = set.metrics[series.metric];
  json.object([&] {
    writeIdentity(json, series.test, metric, series.method);
    json.key("samples").list([&] {
      auto point = series.points.begin();
      for (std::uint32_t run = 0; run < set.runs.size(); ++run) {
        if (point == series.points.end() || point->run != run)
          json.null();
        else
          json.list(series.samples(*point++),
                    [&](double value) { writeValue(json, value, metric.type, set); });
      }
    });
  });
}

Response getSeries(Call& call) {
  const std::unique_ptr<Source> source = sourceNamed(call, call.request.requiredField("source"));
  const SeriesFilter filter = filterOf(call.request);
  std::vector<RunInfo> runs = source->runs(call.request.countField("last"));
  const std::size_t most =
      largestReading / (filter.tests.empty() ? usualTests : filter.tests.size());
  if (runs.size() > most)
    throw Refusal(400, "name fewer tests, or ask for at most last={} runs", most);
  const SeriesSet set = source->read(std::move(runs), filter);
  JsonWriter json;
  json.object([&] {
    json.key("runs").list(set.runs,
                          [&](const RunInfo& run) { writeRun(json, run, source->info()); });
    json.key("series").list(set.series, [&](const Series& one) { writeSeries(json, one, set); });
  });
  return {.body = json.take()};
}

struct Side {
  SourceInfo source;
  SeriesSet set;
};

Side sideOf(Call& call, const std::string& field) {
  const std::string name = call.request.requiredField(field);
  if (const std::optional<Reference> run = Reference::parse(name))
    if (const std::unique_ptr<Source> source = openSourceOfRun(call.database, *run))
      if (std::vector<RunInfo> runs = source->runsAround(run->id, 0, 0); !runs.empty())
        return {source->info(), source->read(std::move(runs), filterOf(call.request))};
  throw Refusal(404, "there is no run {}", cite(name));
}

void writeSide(JsonWriter& json, const Side& side) {
  json.object([&] {
    writeSource(json.key("source"), side.source);
    writeRun(json.key("run"), side.set.runs.at(0), side.source);
    writeMetrics(json, side.set.metrics);
  });
}

void writeSummary(JsonWriter& json, const Summary& summary, MetricType type, const SeriesSet& set) {
  if (summary.count == 0) {
    json.null();
    return;
  }
  json.object([&] {
    writeValue(json.key("value"), summary.value, type, set);
    if (type == MetricType::Real)
      json.member("min", summary.lowest).member("max", summary.highest);
    json.member("count", summary.count);
  });
}

Response getComparison(Call& call) {
  const Side before = sideOf(call, "before");
  const Side after = sideOf(call, "after");
  JsonWriter json;
  json.object([&] {
    writeSide(json.key("before"), before);
    writeSide(json.key("after"), after);
    json.key("series").list(compareRuns(before.set, after.set), [&](const ComparedSeries& row) {
      json.object([&] {
        writeIdentity(json, row.test, *row.metric, row.method);
        writeSummary(json.key("before"), row.before, row.metric->type, before.set);
        writeSummary(json.key("after"), row.after, row.metric->type, after.set);
        json.member("change", row.change());
      });
    });
  });
  return {.body = json.take()};
}

Response getIndex(Call& call) {
  return {.body =
              fmt::format("Nightjar\n\n"
                          "Machines and jobs:  {0}/api/v1/sources\n"
                          "LNT's REST API:     {0}/api/db_default/v4/nts/machines\n"
                          "To submit a report: lnt submit {0}/db_default/v4/nts/submitRun FILE\n",
                          call.baseUrl),
          .type = "text/plain; charset=utf-8"};
}

} // namespace

void addApiRoutes(Routes& routes) {
  routes.insert(routes.end(), {{"GET", "/", getIndex},
                               {"GET", "/api/v1/sources", getSources},
                               {"GET", "/api/v1/sources/:source", getSource},
                               {"GET", "/api/v1/series", getSeries},
                               {"GET", "/api/v1/compare", getComparison}});
}

} // namespace nightjar::server
