// A night or a comparison as JUnit XML, which CI servers show as a list of tests.
#pragma once

#include "harness/formats/report.h"

namespace nightjar {

/// A suite for each comparison, in which a test fails if it does not pass or got worse. The suite
/// "nightjar" has the new regressions as failures, and what could not be done as errors.
std::string junitReport(const Report& report);

} // namespace nightjar
