// Taking back the record of a failed build, once this machine turns out to have been at fault.
#pragma once

#include "harness/store/connection.h"

namespace nightjar {

/// Removes the runs in which the revision did not build. They have no samples.
void removeFailedBuilds(Connection& database, const std::string& compiler,
                        const std::string& revision);

} // namespace nightjar
