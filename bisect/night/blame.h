// Bisects every change of a regression, and regroups the changes by what is to blame.
#pragma once

#include "harness/formats/report.h"
#include "harness/runner/runner.h"

namespace nightjar {

/// Returns the regressions that its changes ended up in. The first cause that is new keeps the id.
/// They are stored together at the end; a search that is killed finds its probes in the store.
std::vector<Regression> assignBlame(Runner& runner, const Regression& regression);

/// `nightjar bisect ID`: searches unless a culprit is known already.
BisectionReport bisectRegression(Runner& runner, const Regression& regression);

} // namespace nightjar
