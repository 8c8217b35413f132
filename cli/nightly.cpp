#include "cli/commands.h"
#include "harness/formats/json_report.h"
#include "harness/formats/text_report.h"

#include <algorithm>

namespace nightjar::cli {

int nightly(const Options& options) {
  Runner runner(loadConfig(options.config), options.selection);
  const Report report = runNight(runner, options.night);
  print(options.json ? nightJson(report) : renderNight(report, colour()));
  markAnnounced(runner, report);
  return exitStatus(report, std::ranges::any_of(report.regressions, &RegressionReport::isNew));
}

} // namespace nightjar::cli
