// Numbers and changes as people read them.
#pragma once

#include "harness/store/regression.h"

namespace nightjar {

/// "823.3 M", "1.52 s", "84.1 kB": in the metric's unit, to about four digits.
std::string formatAmount(const std::string& metric, double value);
/// "+2.03%".
std::string formatRatio(double ratio);
/// "765.3 M -> 780.8 M (+2.03%)". With `inFull`, counts and sizes keep every digit.
std::string formatStep(const std::string& metric, double before, double after, bool inFull = false);
/// "run.instructions 765.3 M -> 780.8 M (+2.03%)", or "pass -> crash".
std::string formatChange(const Change& change, bool inFull = false);

/// Failures first, then by the size of the step.
Changes bySeverity(Changes changes);

} // namespace nightjar
