#include "dashboards/server/html_report.h"

#include "bisect/revert/revert.h"
#include "dashboards/server/api_call.h"
#include "dashboards/views/status.h"
#include "dashboards/web/assets.h"
#include "harness/formats/amounts.h"
#include "harness/formats/text_report.h"
#include "harness/formats/timestamp.h"
#include "harness/input/document.h"
#include "harness/store/regression_index.h"

namespace nightjar::server {
namespace {

std::string describeSource(views::History& history) {
  const views::SourceStatus status = views::statusOf(history);
  Strings parts;
  if (status.nights.empty())
    parts.emplace_back("no run yet");
  else
    parts.push_back(fmt::format("{}, {} at {}", plural(status.tests, "test"),
                                status.buildFailed     ? "no build"
                                : status.failures == 0 ? "all passing"
                                                       : fmt::format("{} failing", status.failures),
                                shortId(status.nights.back().order)));
  if (status.lastNight != 0)
    parts.push_back(fmt::format("last night {}{}", formatTimestamp(status.lastNight).substr(0, 10),
                                status.overdue ? " (OVERDUE)" : ""));
  if (status.retired)
    parts.emplace_back("retired");
  else if (!status.error.empty())
    parts.push_back("error: " + firstLine(status.error));
  std::string text = history.info().name + ": " + join(parts, "; ") + "\n";
  for (views::Trend trend : status.trends) {
    std::erase_if(trend.values, [](double value) { return !std::isfinite(value); });
    if (const std::size_t count = trend.values.size(); count > 1)
      text += fmt::format("  geomean of {}: {} in the last run, {} over {}\n", trend.metric.name,
                          formatRatio(trend.values[count - 1] / trend.values[count - 2]),
                          formatRatio(trend.values[count - 1]), plural(count, "run"));
  }
  return printable(text);
}

std::string plainReport(Connection& database, views::HistoryCache& cache, bool colour) {
  std::string text;
  for (const SourceInfo& info : listSources(database)) {
    if (std::unique_ptr<Source> source = openSource(database, info.reference)) {
      views::History history(database, cache, std::move(source));
      text += describeSource(history);
    }
  }
  if (text.empty())
    return "There are no results yet; run `nightjar nightly` or `nightjar import`.\n";
  RunStore runs(database, thisMachine());
  std::vector<RegressionReport> reports;
  for (const Id id : RegressionIndex(database).ids(RegressionIndex::Shelf::Open))
    reports.push_back(reportOn(RegressionStore(database).require(id), runs, stateFolder()));
  return text + "\n" + renderListing(std::move(reports), {}, colour);
}

std::string collectReplies(Connection& database, views::HistoryCache& cache) {
  Routes routes;
  addApiRoutes(routes);
  const auto get = [&](const std::string& route) {
    Request request{.method = "GET"};
    request.setTarget("/api/v1/" + route + "?limit=5000");
    Call call{.request = request, .database = database, .cache = cache};
    return findRoute(routes, request, call.captures).handler(call).body;
  };
  const std::string overview = get("overview");
  const Document listed = parseJson(overview, "the overview");
  JsonWriter json;
  const auto addRegression = [&](Value brief) {
    const std::string route = "regressions/" + std::string(brief.get("id", "it").spelling());
    json.key(route).raw(get(route)).key(route + "/graph").raw(get(route + "/graph"));
    // JSON cannot hold other bytes, and a patch with any of them replaced would not apply.
    if (const std::string patch = brief.find("revert") ? get(route + "/patch") : "";
        !patch.empty() && patch == toUtf8(patch))
      json.member(route + "/patch", patch);
  };
  json.object([&] {
    writeTime(json.key("generated"), views::timeNow());
    json.key("replies").object([&] {
      json.key("overview").raw(overview);
      for (const Value brief : listed.root().get("regressions", "it").items("regressions"))
        addRegression(brief);
    });
  });
  return json.take();
}

std::string escapeHtml(const std::string& text) {
  return replaceAll(replaceAll(replaceAll(text, "&", "&amp;"), "<", "&lt;"), ">", "&gt;");
}

} // namespace

std::string makeReport(Connection& database, ReportFormat format, bool colour) {
  views::HistoryCache cache;
  if (format == ReportFormat::Text)
    return plainReport(database, cache, colour);
  CommitStore(database).recordOrders();
  std::string replies = collectReplies(database, cache);
  if (format == ReportFormat::Json)
    return replies;
  // Each mark is sought in the template alone, since a user's text may hold one too.
  std::string page;
  std::string_view rest = web::reportTemplate();
  const auto fill = [&](std::string_view mark, const std::string& content) {
    const std::size_t place = rest.find(mark);
    page.append(rest.substr(0, place)).append(content);
    rest = rest.substr(place).substr(mark.size());
  };
  fill("{{text}}", escapeHtml(plainReport(database, cache, false)));
  fill("{{data}}", replaceAll(std::move(replies), "<", "\\u003c"));
  return page.append(rest);
}

} // namespace nightjar::server
