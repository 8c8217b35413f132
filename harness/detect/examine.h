// Compares two revisions, and believes nothing on one measurement: whatever looks worse is measured
// again on both sides, today, on this machine. If the earlier revision no longer gives its stored
// result, something around the compiler has changed, and both are measured again from scratch.
#pragma once

#include "harness/detect/comparison.h"
#include "harness/runner/runner.h"

namespace nightjar {

Comparison examine(Runner& runner, const Job& job, const std::string& earlier,
                   const std::string& later, const Programs& programs, const std::string& purpose);

/// Just the one revision.
Comparison survey(Runner& runner, const Job& job, const std::string& revision,
                  const Programs& programs, const Plan& plan);

/// Why the revision does not build; empty if it does.
std::string buildFailure(const Results& results);

} // namespace nightjar
