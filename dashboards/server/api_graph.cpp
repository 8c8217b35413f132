// Graphs and the heat map.
#include "dashboards/server/api_parts.h"
#include "dashboards/views/heat_map.h"
#include "harness/formats/timestamp.h"
#include "harness/input/place.h"

#include <set>

namespace nightjar::server {
namespace {

using views::GraphPoint;

/// The subjects of the imported runs that are drawn, by order.
std::map<std::string, std::string> importedSubjects(const views::Graph& graph) {
  std::set<std::string_view> orders;
  for (const views::Line& line : graph.lines)
    for (const GraphPoint& point : line.points)
      if (!line.history->isNightly() && mayBeCommit(point.run->order))
        orders.insert(point.run->order);
  std::map<std::string, std::string> subjects;
  if (orders.empty())
    return subjects;
  auto order = orders.begin();
  for (Commit& commit : CommitStore(graph.lines[0].history->database())
                            .describe("", Strings(orders.begin(), orders.end())))
    subjects.emplace(*order++, std::move(commit.subject));
  return subjects;
}

void addLine(JsonWriter& json, const views::Line& line,
             const std::map<std::string, std::string>& subjects) {
  views::History& history = *line.history;
  json.key("source").object([&] { addSource(json, history.database(), history.info()); });
  json.member("test", line.test);
  addChosenMetric(json, line.metric);
  json.key("method")
      .textOrNull(line.method)
      .member("total", line.total)
      .member("noise", line.noise);
  const auto column = [&](std::string_view name, const auto& part) {
    json.key(name).list(line.points,
                        [&](const GraphPoint& point) { json.value(std::invoke(part, point)); });
  };
  column("x", &GraphPoint::x);
  column("run",
         [&](const GraphPoint& point) { return runId(history.reference().origin, point.run->id); });
  column("order", [](const GraphPoint& point) { return std::string_view(point.run->order); });
  column("time", [](const GraphPoint& point) { return formatTimestamp(point.run->start) + "Z"; });
  json.key("subject").list(line.points, [&](const GraphPoint& point) {
    const auto known = subjects.find(point.run->order);
    json.textOrNull(known == subjects.end() ? point.run->subject : known->second);
  });
  column("value", &GraphPoint::value);
  column("low", &GraphPoint::low);
  column("high", &GraphPoint::high);
  column("failed", &GraphPoint::failed);
  json.key("changes").objects(line.marks, [&](const views::GraphMark& mark) {
    json.member("x", mark.x).member("order", mark.order).member("change", mark.change);
    json.key("regression").idOrNull(mark.regression);
  });
}

double numberField(const Request& request, const std::string& name, double otherwise) {
  if (request.field(name).empty())
    return otherwise;
  if (const std::optional<double> number = parseNumber(request.field(name)))
    return *number;
  throw Refusal(400, "\"{}\" must be a number, not {}", name, cite(request.field(name)));
}

Response getGraph(Call& call) {
  constexpr std::size_t mostSeries = 32;
  const Request& request = call.request;
  request.requiredField("source");
  const Strings sources = request.allFields("source");
  const Strings tests = request.allFields("test");
  const Strings metrics = request.allFields("metric");
  const std::size_t count = std::max({sources.size(), tests.size(), metrics.size()});
  if (count > mostSeries)
    throw Refusal(400, "a graph has at most {} series", mostSeries);
  const auto item = [&](const Strings& list, std::size_t index) {
    if (list.size() > 1 && list.size() != count)
      throw Refusal(400, "give source, test and metric once for all series, or once for each");
    return list.empty() ? "" : list[std::min(index, list.size() - 1)];
  };

  views::GraphRequest graph{.last = request.countField("last")};
  graph.from = numberField(request, "from", graph.from);
  graph.to = numberField(request, "to", graph.to);
  graph.points =
      request.countField("points").value_or(request.wantsCsv() ? Page::everything : graph.points);
  Histories histories(call);
  for (std::size_t i = 0; i < count; ++i)
    graph.series.push_back({&histories.named(item(sources, i)), item(tests, i), item(metrics, i)});
  return graphResponse(graph);
}

Response getHeatMap(Call& call) {
  constexpr std::size_t usualNights = 30;
  constexpr std::size_t mostNights = 120;
  const Request& request = call.request;
  Histories histories(call);
  views::History& history = histories.named(request.requiredField("source"));
  const views::HeatMap map = views::makeHeatMap(
      history, std::string(request.field("metric")),
      std::clamp<std::size_t>(request.countField("last").value_or(usualNights), 1, mostNights),
      views::NameFilter(request.field("q")));
  JsonWriter json;
  json.object([&] {
    json.key("source").object([&] { addSource(json, call.database, history.info()); });
    addChosenMetric(json, map.metric);
    addMetrics(json, map.metrics);
    json.key("runs").objects(
        map.nights, [&](const RunInfo& night) { addRun(json, night, history.reference().origin); });
    json.member("total", map.rows.size());
    json.key("rows").objects(Page::of(request).cut(map.rows), [&](const views::HeatRow& row) {
      using Cell = views::HeatCell;
      json.member("test", row.test);
      json.key("value").list(row.cells, [&](const Cell& cell) { json.value(cell.value); });
      json.key("change").list(row.cells, [&](const Cell& cell) { json.value(cell.change); });
      json.key("state").list(row.cells, [&](const Cell& cell) { json.value(nameOf(cell.heat)); });
    });
  });
  return {.body = json.take()};
}

} // namespace

Response graphResponse(const views::GraphRequest& request) {
  const views::Graph graph = views::makeGraph(request);
  const std::map<std::string, std::string> subjects = importedSubjects(graph);
  JsonWriter json;
  json.object([&] {
    json.member("length", graph.length);
    json.key("series").objects(graph.lines,
                               [&](const views::Line& line) { addLine(json, line, subjects); });
  });
  return {.body = json.take()};
}

void addGraphRoutes(Routes& routes) {
  routes.insert(routes.end(), {{"GET", "/api/v1/graph", getGraph, {{"series"}, true}},
                               {"GET", "/api/v1/heatmap", getHeatMap, {{"rows"}, true, "runs"}}});
}

} // namespace nightjar::server
