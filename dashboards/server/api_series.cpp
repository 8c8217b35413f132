// Sources, and their samples as they were stored.
#include "dashboards/server/api_call.h"
#include "dashboards/server/run_comparison.h"
#include "harness/input/place.h"

namespace nightjar::server {
namespace {

/// Tests times runs. This bounds the reply, which is held in memory.
constexpr std::size_t largestReading = 100'000;
/// What a request that names no test counts as.
constexpr std::size_t usualTests = 1000;

SeriesFilter filterOf(const Request& request) {
  return {.tests = request.allFields("test"), .metrics = request.allFields("metric")};
}

void writeSource(JsonWriter& json, Connection& database, const SourceInfo& source) {
  json.object([&] {
    addSource(json, database, source);
    json.key("keys").object([&] { json.members(source.keys); });
  });
}

void writeRun(JsonWriter& json, const RunInfo& run, const SourceInfo& source) {
  json.object([&] { addRun(json, run, source.reference.origin); });
}

void writeMetrics(JsonWriter& json, const std::vector<MetricSchema>& metrics,
                  const SourceInfo& source) {
  json.key("metrics").objects(metrics, [&](const MetricSchema& metric) {
    json.member("name", metric.name).member("type", nameOf(metric.type));
    json.member("bigger_is_better", metric.biggerIsBetter).member("unit", metric.unit);
    json.member("kind", nameOf(views::describe(metric, source).kind));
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
  const std::vector<SourceInfo> sources = listSources(call.database);
  JsonWriter json;
  json.object([&] {
    json.member("total", sources.size()).key("sources");
    json.list(Page::of(call.request, Page::everything).cut(sources),
              [&](const SourceInfo& source) { writeSource(json, call.database, source); });
  });
  return {.body = json.take()};
}

Response getSource(Call& call) {
  Histories histories(call);
  views::History& history = histories.named(call.captures.at("source"));
  std::vector<RunInfo> runs = history.source().runs(call.request.countField("last"));
  history.addSubjects(runs);
  JsonWriter json;
  json.object([&] {
    writeSource(json.key("source"), call.database, history.info());
    writeMetrics(json, history.source().metrics(), history.info());
    json.key("recent_metrics").list(history.recentMetrics(), [&](const views::Metric& metric) {
      json.value(metric.name);
    });
    json.key("runs").list(runs, [&](const RunInfo& run) { writeRun(json, run, history.info()); });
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
  Histories histories(call);
  Source& source = histories.named(call.request.requiredField("source")).source();
  const SeriesFilter filter = filterOf(call.request);
  std::vector<RunInfo> runs = source.runs(call.request.countField("last"));
  const std::size_t most =
      largestReading / (filter.tests.empty() ? usualTests : filter.tests.size());
  if (runs.size() > most)
    throw Refusal(400, "name fewer tests, or ask for at most last={} runs", most);
  const SeriesSet set = source.read(std::move(runs), filter);
  JsonWriter json;
  json.object([&] {
    json.key("runs").list(set.runs,
                          [&](const RunInfo& run) { writeRun(json, run, source.info()); });
    json.key("series").list(set.series, [&](const Series& one) { writeSeries(json, one, set); });
  });
  return {.body = json.take()};
}

struct Side {
  SourceInfo source;
  SeriesSet set;
};

Side sideOf(Call& call, const std::string& field) {
  Histories histories(call);
  const auto [history, run] = histories.run(call.request.requiredField(field));
  return {history->info(), history->source().read({run}, filterOf(call.request))};
}

void writeSide(JsonWriter& json, Connection& database, const Side& side) {
  json.object([&] {
    writeSource(json.key("source"), database, side.source);
    writeRun(json.key("run"), side.set.runs.at(0), side.source);
    writeMetrics(json, side.set.metrics, side.source);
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
    writeSide(json.key("before"), call.database, before);
    writeSide(json.key("after"), call.database, after);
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

} // namespace

void addSeriesRoutes(Routes& routes) {
  routes.insert(routes.end(), {{"GET", "/api/v1/sources", getSources, {{"sources"}}},
                               {"GET", "/api/v1/sources/:source", getSource, {{"runs"}}},
                               {"GET", "/api/v1/series", getSeries, {{"series"}, true, "runs"}},
                               {"GET", "/api/v1/compare", getComparison, {{"series"}}}});
}

} // namespace nightjar::server
