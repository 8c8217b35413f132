// What happens to every response on its way out, and the dashboard's files, which need no handler.
#pragma once

#include "dashboards/server/http.h"

namespace nightjar::server {

/// Nothing unless the request is for a page or another file of the dashboard. At "/", that takes a
/// client that asks for HTML.
std::optional<Response> assetResponse(const Request& request);

/// Adds the headers for safety and caching, answers 304 if the client has the body, and compresses.
void prepareDelivery(const Request& request, Response& response);

} // namespace nightjar::server
