// Reports for people.
#pragma once

#include "harness/formats/report.h"

namespace nightjar {

/// The tables, then what was left out.
std::string renderMeasurements(const Report& report, bool colour);
/// The same, followed by the regressions and a line that sums up the night.
std::string renderNight(const Report& report, bool colour);
/// Unless `inFull`, a long list of imported changes is cut short.
std::string renderRegression(const RegressionReport& report, bool colour, bool inFull = false);
std::string renderRegressions(const std::vector<RegressionReport>& reports, bool colour);

struct ListingOptions {
  bool closedToo = false;
  /// Show the improvements among the reports instead of the regressions.
  bool improvements = false;
};
/// For `nightjar regressions`.
std::string renderListing(std::vector<RegressionReport> reports, ListingOptions listing,
                          bool colour);

} // namespace nightjar
