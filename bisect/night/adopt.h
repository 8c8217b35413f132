// Bisects the regression of an imported machine through a job that names the machine.
//
// The job measures the same tests on both sides of the range, here and now. What it finds worse in
// the same kind of metric becomes the regression's changes, and from then on it is one of the
// nightly's, under the same id. If it finds nothing, the regression stays: the machine that showed
// it is another one.
#pragma once

#include "harness/formats/report.h"
#include "harness/runner/runner.h"

namespace nightjar {

/// `nightjar bisect ID`, for any regression.
BisectionReport bisectById(Runner& runner, std::int64_t id);

} // namespace nightjar
