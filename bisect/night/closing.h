// Closes a regression and remembers what cured it, so that it is the same regression, with its id
// and history, if somebody brings the cause back. The same symptom with another cause is a new one.
#pragma once

#include "harness/runner/runner.h"

namespace nightjar {

/// Stores the regression as fixed by a commit that `until` has and `since` lacks, or by none if
/// they are the same.
void closeRegression(Runner& runner, Regression& regression, const std::string& since,
                     const std::string& until);

/// If the regression's culprit relands the culprit of a closed one, or undoes its cure, that one is
/// reopened with this culprit and these changes, and takes the place of `regression`.
void reopenIfReturned(Runner& runner, Regression& regression);

} // namespace nightjar
