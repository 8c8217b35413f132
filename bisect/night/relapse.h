// A night compares only its two ends. If one commit cures an open regression and another brings
// the same series down again, the ends agree, and the new cause would pass for the old one.
#pragma once

#include "harness/runner/runner.h"

namespace nightjar {

/// Looks for a cure since the regression was last checked, of each change that the tip seems still
/// to have. A cured change is dropped, and the regression is closed if none is left. What got worse
/// beside the cure is stored as new regressions, whose culprits are yet to be sought.
void separateRelapses(Runner& runner, Regression& regression);

} // namespace nightjar
