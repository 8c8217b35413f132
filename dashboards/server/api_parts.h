// Parts of replies that the routes of another file need too.
#pragma once

#include "dashboards/server/api_call.h"
#include "dashboards/views/graph.h"
#include "harness/store/bisection_index.h"
#include "harness/store/queue_store.h"

namespace nightjar::server {

/// A list of regressions in brief.
void writeBriefs(JsonWriter& json, Connection& database, std::span<const Id> regressions);
/// With its range and its probes.
void writeBisection(JsonWriter& json, Connection& database, const ListedBisection& bisection);
void writeBisectionBriefs(JsonWriter& json, const std::vector<ListedBisection>& bisections);
void writeRequest(JsonWriter& json, const WorkRequest& request);
Response graphResponse(const views::GraphRequest& request);

} // namespace nightjar::server
