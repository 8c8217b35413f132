// A run's page, and the lists from which a page lets one choose a run or a test.
#include "dashboards/server/api_call.h"
#include "dashboards/views/name_filter.h"
#include "harness/formats/timestamp.h"
#include "harness/store/night_store.h"
#include "harness/store/run_details.h"

#include <utility>

namespace nightjar::server {
namespace {

using Failures = std::map<std::string, Failure>;

Response listRuns(Call& call) {
  Histories histories(call);
  views::History& history = histories.named(call.captures.at("source"));
  std::vector<RunInfo> runs = history.source().runs();
  std::ranges::reverse(runs);
  if (const std::string_view query = call.request.field("q"); !query.empty()) {
    history.addSubjects(runs);
    const views::NameFilter filter(query);
    std::erase_if(
        runs, [&](const RunInfo& run) { return !filter.admits(run.order + " " + run.subject); });
  }
  const auto stretch = Page::of(call.request).cut(runs);
  std::vector<RunInfo> shown(stretch.begin(), stretch.end());
  history.addSubjects(shown);
  JsonWriter json;
  json.object([&] {
    json.member("total", runs.size()).key("runs").objects(shown, [&](const RunInfo& run) {
      addRun(json, run, history.reference().origin);
    });
  });
  return {.body = json.take()};
}

Response listTests(Call& call) {
  Histories histories(call);
  Strings tests = histories.named(call.captures.at("source")).recentTests();
  const views::NameFilter filter(call.request.field("q"));
  std::erase_if(tests, [&](const std::string& test) { return !filter.admits(test); });
  JsonWriter json;
  json.object([&] {
    json.member("total", tests.size()).key("tests").values(Page::of(call.request).cut(tests));
  });
  return {.body = json.take()};
}

/// A build that failed is the failure of every test; its log is given once.
void writeLogs(JsonWriter& json, const views::ChosenRun& chosen, Failures& failures) {
  std::string build;
  for (auto& [test, failure] : failures)
    if (failure.status == nameOf(Status::Unbuildable))
      build = std::exchange(failure.detail, "");
  const auto add = [&](const std::string& name, const std::string& text) {
    if (!text.empty())
      json.object([&] { json.member("name", name).member("text", text); });
  };
  json.list([&] {
    add("The compiler's build", build);
    if (chosen.history->isNightly())
      for (const NightRecord& night : NightStore(chosen.history->database())
                                          .at(chosen.history->reference().id, chosen.run.order))
        add("The night of " + replaceAll(formatTimestamp(night.started).substr(0, 16), "T", " ") +
                " UTC",
            night.log);
  });
}

void writeFacts(JsonWriter& json, const Keys& facts, const RunInfo& run) {
  json.object([&] {
    for (const auto& [key, value] : facts)
      json.key(key).raw(value.starts_with('"') ? value : jsonString(value));
    if (!facts.contains("finished"))
      json.member("finished", formatTimestamp(run.end).substr(0, 19) + "Z");
  });
}

void addResult(JsonWriter& json, std::uint32_t test, const views::Snapshots& read,
               const Failures& failures) {
  const views::Catalogue& catalogue = *read.catalogue;
  const std::string& name = catalogue.tests[test];
  Failure status{"pass"};
  if (read.runs[0]->state(test) == views::TestState::Failed)
    status = failures.contains(name) ? failures.at(name) : Failure{"fail"};
  json.member("test", name).member("status", status.status).key("detail").textOrNull(status.detail);
  std::map<std::string_view, double> values;
  for (const std::uint32_t series : catalogue.seriesOfTest[test])
    if (const views::Cell cell = read.runs[0]->cell(series); cell.exists())
      values[catalogue.metrics[catalogue.series[series].metric]] = cell.value;
  json.key("values").object([&] {
    for (const auto& [metric, value] : values)
      json.member(metric, value);
  });
}

Response getRun(Call& call) {
  Histories histories(call);
  const views::ChosenRun chosen = histories.run(call.captures.at("run"));
  views::History& history = *chosen.history;
  const views::Snapshots read = history.snapshots({&chosen.run, 1});
  const std::vector<views::TestState>& states = read.runs[0]->states;
  const Strings& names = read.catalogue->tests;
  const std::size_t failed = std::ranges::count(states, views::TestState::Failed);
  RunDetails details(call.database, history.reference(), chosen.run);
  Failures failures = failed == 0 ? Failures() : details.failures();

  const views::NameFilter filter(call.request.field("q"));
  std::vector<std::uint32_t> tests;
  for (std::uint32_t test = 0; test < states.size(); ++test)
    if (states[test] != views::TestState::Absent && filter.admits(names[test]))
      tests.push_back(test);
  std::ranges::sort(tests, {}, [&](std::uint32_t test) {
    return std::pair(states[test] != views::TestState::Failed, std::string_view(names[test]));
  });

  JsonWriter json;
  json.object([&] {
    addSourceRun(json, chosen);
    writeCommit(json.key("commit"),
                CommitStore(call.database).describe(history.compiler(), {chosen.run.order})[0]);
    const auto [previous, next] = history.neighbours(chosen.run);
    json.key("previous").textOrNull(runId(history.reference().origin, previous ? previous->id : 0));
    json.key("next").textOrNull(runId(history.reference().origin, next ? next->id : 0));
    writeFacts(json.key("facts"), details.facts(), chosen.run);
    addMetrics(json, history.metricsIn(read));
    json.member("tests", failed + std::ranges::count(states, views::TestState::Passed));
    writeLogs(json.member("failures", failed).key("logs"), chosen, failures);
    json.member("total", tests.size()).key("results");
    json.objects(Page::of(call.request).cut(tests),
                 [&](std::uint32_t test) { addResult(json, test, read, failures); });
  });
  return {.body = json.take()};
}

} // namespace

void addRunRoutes(Routes& routes) {
  routes.insert(routes.end(), {{"GET", "/api/v1/sources/:source/runs", listRuns, {{"runs"}}},
                               {"GET", "/api/v1/sources/:source/tests", listTests, {{"tests"}}},
                               {"GET", "/api/v1/runs/:run", getRun, {{"results"}}}});
}

} // namespace nightjar::server
