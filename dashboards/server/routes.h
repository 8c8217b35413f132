// Which function answers which request. A handler parses, calls the harness, and renders.
#pragma once

#include "dashboards/server/csv_reply.h"
#include "dashboards/server/http.h"
#include "harness/store/connection.h"

namespace nightjar::views {
class HistoryCache;
} // namespace nightjar::views

namespace nightjar::server {

using Captures = std::map<std::string, std::string>;

struct Call {
  Request& request;
  /// The pieces of the path, by their names in the route's pattern.
  Captures captures;
  Connection& database;
  /// "http://host:port", as the client reaches us.
  std::string baseUrl;
  views::HistoryCache& cache;
  bool writesNeedToken = false;
  /// Of the token that allowed this write; empty if none was needed.
  std::string tokenName;
};

struct Route {
  /// Any route but one of GET runs in a transaction, which is committed before the response is
  /// sent.
  std::string method;
  /// "/api/db_:db/runs/:run". A colon and a name stand for the rest of a piece.
  std::string pattern;
  Response (*handler)(Call& call);
  CsvShape csv;
};

using Routes = std::vector<Route>;

/// The handler's response, as CSV if the request asks for that.
Response callRoute(const Route& route, Call& call);

/// Refuses a request that no route takes.
const Route& findRoute(const Routes& routes, const Request& request, Captures& captures);

void addLntSubmitRoutes(Routes& routes);
void addLntMachineRoutes(Routes& routes);
void addLntRunRoutes(Routes& routes);
void addLntSuiteRoutes(Routes& routes);

/// All of the following.
void addApiRoutes(Routes& routes);
void addSeriesRoutes(Routes& routes);
void addOverviewRoutes(Routes& routes);
void addGraphRoutes(Routes& routes);
void addComparisonRoutes(Routes& routes);
void addRunRoutes(Routes& routes);
void addRegressionRoutes(Routes& routes);
void addBisectionRoutes(Routes& routes);
void addQueueRoutes(Routes& routes);

} // namespace nightjar::server
