// Two runs side by side, down to files and functions.
#include "dashboards/server/api_call.h"
#include "dashboards/views/name_filter.h"

namespace nightjar::server {
namespace {

using views::ChosenRun;
using views::ComparedTest;

std::pair<ChosenRun, ChosenRun> sidesOf(const Request& request, Histories& histories) {
  const ChosenRun after = histories.run(request.requiredField("after"));
  if (!request.field("before").empty())
    return {histories.run(std::string(request.field("before"))), after};
  const std::optional<RunInfo> previous = after.history->neighbours(after.run).first;
  if (!previous)
    throw Refusal(404, "{} has no run before this one; choose another to compare it with",
                  after.history->info().name);
  return {{after.history, *previous}, after};
}

/// What has no number comes last in either direction.
void sortRows(std::vector<ComparedTest>& rows, std::string_view key) {
  const bool down = key.starts_with('-');
  key.remove_prefix(down ? 1 : 0);
  if (key == "test") {
    std::ranges::sort(rows, [&](const ComparedTest& one, const ComparedTest& other) {
      return down ? other.test < one.test : one.test < other.test;
    });
  } else if (!key.empty()) {
    std::ranges::sort(rows, {}, [&](const ComparedTest& row) {
      const double value = key == "change"   ? row.judgement.change
                           : key == "before" ? row.before
                                             : row.after;
      const double upwards = down ? -value : value;
      return std::tuple(std::isnan(value), std::isnan(value) ? 0 : upwards,
                        std::string_view(row.test));
    });
  }
}

void addCommits(JsonWriter& json, const ChosenRun& before, const ChosenRun& after) {
  constexpr Page shown{.limit = 50};
  CommitStore store(after.history->database());
  const Commit first = store.describe(before.history->compiler(), {before.run.order})[0];
  const Commit last = store.describe(after.history->compiler(), {after.run.order})[0];
  const Strings between = store.between(first.revision, last.revision);
  const auto names = shown.cut(between);
  json.key("commits").list(store.describe(after.history->compiler(), {names.begin(), names.end()}),
                           [&](const Commit& commit) { writeCommit(json, commit); });
  json.member("commits_total", between.size());
  json.key("range_url").textOrNull(first.revision == last.revision ? "" : rangeUrl(first, last));
}

Response getComparison(Call& call) {
  const Request& request = call.request;
  const std::string_view order =
      choiceField(request, "sort",
                  {"change", "-change", "test", "-test", "before", "-before", "after", "-after"});
  const std::string_view significant = choiceField(request, "significant", {"true", "false"});
  Histories histories(call);
  const auto sides = sidesOf(request, histories);
  views::RunComparison comparison =
      views::compare(sides.first, sides.second, std::string(request.field("metric")));

  const views::NameFilter filter(request.field("q"));
  const auto isLeftOut = [&](const auto& row) { return !filter.admits(row.test); };
  std::vector<ComparedTest>& rows = comparison.rows;
  std::erase_if(rows, isLeftOut);
  std::erase_if(comparison.failures, isLeftOut);
  const auto insignificant = std::ranges::count_if(
      rows, [](const ComparedTest& row) { return !row.judgement.significant; });
  if (!significant.empty())
    std::erase_if(rows, [&](const ComparedTest& row) {
      return row.judgement.significant != (significant == "true");
    });
  sortRows(rows, order);

  JsonWriter json;
  json.object([&] {
    json.key("before").object([&] { addSourceRun(json, sides.first); });
    json.key("after").object([&] { addSourceRun(json, sides.second); });
    addChosenMetric(json, comparison.metric);
    json.key("metrics").objects(comparison.metrics, [&](const views::MetricSummary& summary) {
      addMetric(json, summary.metric);
      json.member("geomean", summary.geomean).member("low", summary.low);
      json.member("high", summary.high).member("worse", summary.worse);
      json.member("better", summary.better);
    });
    const Page failures{.limit = request.wantsCsv() ? Page::everything : 500};
    json.key("failures").objects(failures.cut(comparison.failures), [&](const auto& change) {
      json.member("test", change.test).key("before").textOrNull(change.before);
      json.key("after").textOrNull(change.after).key("detail").textOrNull(change.detail);
    });
    json.member("failures_total", comparison.failures.size());
    addCommits(json, sides.first, sides.second);
    json.member("total", rows.size()).member("insignificant", insignificant);
    json.key("rows").objects(Page::of(request).cut(rows), [&](const ComparedTest& row) {
      const views::Judgement& judgement = row.judgement;
      json.member("test", row.test).member("before", row.before).member("after", row.after);
      json.member("change", judgement.change).member("low", judgement.low);
      json.member("high", judgement.high).member("noise", std::sqrt(2.0) * judgement.deviation);
      json.member("significant", judgement.significant).member("worse", judgement.worse);
    });
  });
  return {.body = json.take()};
}

void addAmounts(JsonWriter& json, const BeforeAfter& amounts) {
  json.member("before", amounts.before.value_or(NAN)).member("after", amounts.after.value_or(NAN));
}

Response compareTest(Call& call) {
  const std::string test = call.request.requiredField("test");
  Histories histories(call);
  const auto [before, after] = sidesOf(call.request, histories);
  const std::vector<views::ComparedPart> files = views::compareFiles(before, after, test);
  const std::vector<views::ComparedPart> functions = views::compareFunctions(before, after, test);
  JsonWriter json;
  json.object([&] {
    json.key("files").objects(files, [&](const views::ComparedPart& file) {
      json.member("name", file.name).key("metrics").object([&] {
        for (const auto& entry : file.amounts)
          json.key(entry.first).object([&] { addAmounts(json, entry.second); });
      });
    });
    json.key("functions").objects(Page::of(call.request).cut(functions), [&](const auto& function) {
      addAmounts(json.member("name", function.name), function.amounts.begin()->second);
    });
    json.member("total", functions.size());
  });
  return {.body = json.take()};
}

} // namespace

void addComparisonRoutes(Routes& routes) {
  routes.insert(routes.end(),
                {{"GET", "/api/v1/comparison", getComparison, {{"failures", "rows"}}},
                 {"GET", "/api/v1/comparison/test", compareTest, {{"files", "functions"}}}});
}

} // namespace nightjar::server
