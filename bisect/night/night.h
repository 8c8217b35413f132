// The commands that go over jobs. A job that cannot be done is reported, and the others go on.
#pragma once

#include "harness/formats/report.h"
#include "harness/runner/runner.h"

namespace nightjar {

struct NightOptions {
  /// Compare the tip with this revision instead of the last night's.
  std::string since;
  bool bisect = true;
  bool explain = true;
  bool revert = true;
};

Report runNight(Runner& runner, const NightOptions& options);

/// Call it once the report is out. A night killed before that reports the regressions next time.
void markAnnounced(Runner& runner, const Report& report);

/// `nightjar run`, at the tip if `revision` is empty.
Report runJobs(Runner& runner, const std::string& revision, bool withFunctions);

/// `nightjar compare`.
Report compareJobs(Runner& runner, const std::string& earlier, const std::string& later);

/// The regression, with its compiler locked against other nightjars.
Regression claimRegression(Runner& runner, std::int64_t id);

} // namespace nightjar
