// Reports for people.
#pragma once

#include "harness/formats/report.h"

namespace nightjar {

/// The tables, then what was left out.
std::string renderMeasurements(const Report& report, bool colour);
/// The same, followed by the regressions and a line that sums up the night.
std::string renderNight(const Report& report, bool colour);
std::string renderRegression(const RegressionReport& report, bool colour);
std::string renderBisection(const BisectionReport& report, bool colour);

} // namespace nightjar
