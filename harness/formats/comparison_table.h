#pragma once

#include "harness/detect/comparison.h"

namespace nightjar {

/// A row a test: amounts for one revision, changes for two. Failures and the largest changes first.
std::string renderComparison(const Comparison& comparison, bool colour);

/// The geometric mean of after / before over the tests that have the metric on both sides.
std::optional<double> geomeanRatio(const Comparison& comparison, const std::string& metric);

/// The metrics that any test has, in the order in which they are shown.
Strings metricsOf(const Results& results);

} // namespace nightjar
