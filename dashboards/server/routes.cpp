#include "dashboards/server/routes.h"

#include "harness/input/place.h"

namespace nightjar::server {
namespace {

bool matches(std::string_view pattern, const Strings& path, Captures& captures) {
  captures.clear();
  for (const std::string& given : path) {
    if (pattern.size() <= 1)
      return false;
    const std::string_view piece = pattern.substr(1, pattern.find('/', 1) - 1);
    pattern.remove_prefix(piece.size() + 1);
    const std::size_t colon = piece.find(':');
    if (colon == piece.npos ? given != piece
                            : given.size() <= colon || !given.starts_with(piece.substr(0, colon)))
      return false;
    if (colon != piece.npos)
      captures.emplace(piece.substr(colon + 1), given.substr(colon));
  }
  return pattern.size() <= 1;
}

} // namespace

void addApiRoutes(Routes& routes) {
  for (const auto add : {addSeriesRoutes, addOverviewRoutes, addGraphRoutes, addComparisonRoutes,
                         addRunRoutes, addRegressionRoutes, addBisectionRoutes, addQueueRoutes})
    add(routes);
}

Response callRoute(const Route& route, Call& call) {
  if (route.csv.lists.empty() || call.request.field("format", "json") == "json")
    return route.handler(call);
  if (!call.request.wantsCsv())
    throw Refusal(400, "\"format\" is json or csv, not {}", cite(call.request.field("format")));
  const std::string body = csvOf(route.handler(call).body, route.csv);
  const Strings& path = call.request.path;
  const std::string name = join({path.begin() + 2, path.end()}, "-");
  return {.body = body,
          .type = "text/csv; charset=utf-8",
          .headers = {attachment("nightjar-" + percentEncode(name) + ".csv")}};
}

const Route& findRoute(const Routes& routes, const Request& request, Captures& captures) {
  Strings methods;
  for (const Route& route : routes) {
    if (!matches(route.pattern, request.path, captures))
      continue;
    if (route.method == (request.method == "HEAD" ? "GET" : request.method))
      return route;
    methods.push_back(route.method);
  }
  const std::string path = cite("/" + join(request.path, "/"));
  if (methods.empty())
    throw Refusal(404, "there is nothing at {}", path);
  throw Refusal(405, "{} takes only {}", path, join(methods, ", "));
}

} // namespace nightjar::server
