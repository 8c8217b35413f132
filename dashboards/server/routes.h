// Which function answers which request. A handler parses, calls the harness, and renders.
#pragma once

#include "dashboards/server/http.h"
#include "harness/store/connection.h"

namespace nightjar::server {

using Captures = std::map<std::string, std::string>;

struct Call {
  Request& request;
  /// The pieces of the path, by their names in the route's pattern.
  Captures captures;
  Connection& database;
  /// "http://host:port", as the client reaches us.
  std::string baseUrl;
};

struct Route {
  /// Any route but one of GET runs in a transaction, which is committed before the response is
  /// sent.
  std::string method;
  /// "/api/db_:db/runs/:run". A colon and a name stand for the rest of a piece.
  std::string pattern;
  Response (*handler)(Call& call);
};

using Routes = std::vector<Route>;

/// Refuses a request that no route takes.
const Route& findRoute(const Routes& routes, const Request& request, Captures& captures);

void addLntSubmitRoutes(Routes& routes);
void addLntMachineRoutes(Routes& routes);
void addLntRunRoutes(Routes& routes);
void addLntSuiteRoutes(Routes& routes);
void addApiRoutes(Routes& routes);

} // namespace nightjar::server
