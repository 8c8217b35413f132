// Checks the jobs and tests that a user named.
#pragma once

#include "harness/runner/runner.h"

namespace nightjar {

/// Expands the names of suites, and leaves out the jobs that have none of the tests. A name below a
/// benchmark program or a CMake project is let through, since their tests are not yet known.
Selection checkSelection(const Config& config, const Selection& asked);

/// Checks such a name once they are.
void checkMember(const std::string& name, const Programs& members,
                 const std::map<std::string, std::string>& skipped);

} // namespace nightjar
