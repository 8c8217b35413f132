// The overview and the status of each source in it, the search, and what the server says of itself.
#include "dashboards/server/api_parts.h"
#include "dashboards/views/name_filter.h"
#include "dashboards/views/retirement.h"
#include "dashboards/views/status.h"
#include "harness/store/regression_index.h"
#include "harness/store/run_details.h"

namespace nightjar::server {
namespace {

constexpr std::size_t mostFound = 20;

void addStatus(JsonWriter& json, views::History& history, OpenCount open) {
  const views::SourceStatus status = views::statusOf(history);
  addSource(json, history.database(), history.info());
  if (status.nights.empty())
    json.key("last").null();
  else
    json.key("last").object([&] {
      addRun(json, status.nights.back(), history.reference().origin);
      json.member("tests", status.tests).member("failures", status.failures);
    });
  writeTime(json.key("last_night"), status.lastNight);
  writeTime(json.key("due"), status.due);
  json.member("overdue", status.overdue).member("build_failed", status.buildFailed);
  json.member("running", status.running).key("error").textOrNull(status.error);
  json.member("open", open.all).member("provisional", open.provisional);
  json.member("retired", status.retired);
  json.key("trends").objects(status.trends, [&](const views::Trend& trend) {
    json.member("kind", nameOf(trend.metric.kind)).member("metric", trend.metric.name);
    json.member("bigger_is_better", trend.metric.biggerIsBetter).key("values").values(trend.values);
    json.key("orders").list(status.nights, [&](const RunInfo& night) { json.value(night.order); });
  });
}

Response getOverview(Call& call) {
  constexpr std::size_t mostFixed = 5;
  constexpr Page mostOpen{.limit = 50};
  std::vector<SourceInfo> sources = listSources(call.database);
  // The nightly's jobs first.
  std::ranges::rotate(sources, std::ranges::find_if(sources, [](const SourceInfo& source) {
                        return source.reference.origin == Origin::Nightly;
                      }));
  RegressionIndex index(call.database);
  std::map<std::string, OpenCount> open = index.openBySource();
  const std::vector<Id> regressions = index.ids(RegressionIndex::Shelf::Open);
  Histories histories(call);
  JsonWriter json;
  json.object([&] {
    writeTime(json.key("now"), views::timeNow());
    json.member("total", sources.size());
    json.key("sources").list(Page::of(call.request).cut(sources), [&](const SourceInfo& source) {
      if (views::History* history = histories.find(source.reference))
        json.object([&] { addStatus(json, *history, open[source.reference.text()]); });
    });
    writeBriefs(json.key("regressions"), call.database, mostOpen.cut(regressions));
    json.member("regressions_total", regressions.size());
    writeBriefs(json.key("fixed"), call.database, index.recentlyFixed(mostFixed));
  });
  return {.body = json.take()};
}

Response getStatus(Call& call) {
  Histories histories(call);
  views::History& history = histories.named(call.captures.at("source"));
  JsonWriter json;
  json.object([&] {
    addStatus(json, history,
              RegressionIndex(call.database).openBySource()[history.reference().text()]);
  });
  return {.body = json.take()};
}

template <bool Retired>
Response postRetirement(Call& call) {
  Histories histories(call);
  views::setRetired(histories.named(call.captures.at("source")), Retired);
  return getStatus(call);
}

/// The shortest names first, since they match best.
void writeFoundTests(JsonWriter& json, Histories& histories, const std::vector<SourceInfo>& sources,
                     const views::NameFilter& filter) {
  std::vector<std::pair<std::string, views::History*>> found;
  for (const SourceInfo& source : sources)
    if (views::History* history = histories.find(source.reference))
      for (std::string& test : history->recentTests())
        if (filter.admits(test))
          found.emplace_back(std::move(test), history);
  std::ranges::sort(found, {}, [](const auto& entry) {
    return std::tuple(entry.first.size(), std::string_view(entry.first),
                      std::string_view(entry.second->info().name));
  });
  json.objects(Page{.limit = mostFound}.cut(found), [&](const auto& entry) {
    views::History& history = *entry.second;
    json.key("source").object([&] { addSource(json, history.database(), history.info()); });
    const views::Metrics metrics = history.recentMetricsOf(entry.first);
    const views::Metric* main = views::mainMetric(metrics);
    json.member("test", entry.first).key("metric").textOrNull(main != nullptr ? main->name : "");
  });
}

Response search(Call& call) {
  const std::string text = trim(call.request.field("q").substr(0, 1000));
  const views::NameFilter filter(text);
  std::vector<SourceInfo> sources =
      text.empty() ? std::vector<SourceInfo>() : listSources(call.database);
  Histories histories(call);
  JsonWriter json;
  json.object([&] {
    writeFoundTests(json.key("tests"), histories, sources, filter);
    json.key("runs").list(searchRuns(call.database, text, mostFound), [&](const auto& found) {
      if (views::History* history = histories.find(found.first))
        json.object([&] { addSourceRun(json, {history, found.second}); });
    });
    writeBriefs(json.key("regressions"), call.database,
                RegressionIndex(call.database).search(text, mostFound));
    std::erase_if(sources, [&](const SourceInfo& source) {
      return !filter.admits(source.name + " " + source.group);
    });
    json.key("sources").objects(
        Page{.limit = mostFound}.cut(sources),
        [&](const SourceInfo& source) { addSource(json, call.database, source); });
  });
  return {.body = json.take()};
}

Response getServer(Call& call) {
  JsonWriter json;
  json.object([&] {
    json.member("version", NIGHTJAR_VERSION).member("writes_need_token", call.writesNeedToken);
  });
  return {.body = json.take()};
}

Response getDescription(Call& /*call*/) {
  constexpr const char* description =
#include "openapi.inc"
      ;
  return {.body = description, .type = "application/yaml"};
}

} // namespace

void addOverviewRoutes(Routes& routes) {
  routes.insert(routes.end(),
                {{"GET", "/api/v1/overview", getOverview, {{"sources"}}},
                 {"GET", "/api/v1/sources/:source/status", getStatus},
                 {"POST", "/api/v1/sources/:source/retire", postRetirement<true>},
                 {"POST", "/api/v1/sources/:source/unretire", postRetirement<false>},
                 {"GET", "/api/v1/search", search, {{"tests", "runs", "regressions", "sources"}}},
                 {"GET", "/api/v1/server", getServer},
                 {"GET", "/api/v1/openapi.yaml", getDescription}});
}

} // namespace nightjar::server
