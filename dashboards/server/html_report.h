// `nightjar report`: the overview and the regressions that it lists, for a place without a server.
//
// The HTML is the dashboard itself, with the API's replies inside it, and the plain report for a
// viewer that runs no script.
#pragma once

#include "harness/store/connection.h"

namespace nightjar::server {

enum class ReportFormat { Text, Json, Html };

std::string makeReport(Connection& database, ReportFormat format, bool colour = false);

} // namespace nightjar::server
