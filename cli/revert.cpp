#include "bisect/revert/revert.h"

#include "bisect/night/follow_up.h"
#include "cli/commands.h"
#include "harness/formats/json_report.h"
#include "harness/formats/text_report.h"

namespace nightjar::cli {

int revert(const Options& options) {
  Runner runner(loadConfig(options.config));
  Regression regression = claimRegression(runner, options.id);
  revertAgain(runner, regression);
  const RegressionReport report = reportOn(regression, runner.runs(), runner.stateFolder());
  print(options.json ? regressionJson(report) : renderRegression(report, colour()));
  return exitDone;
}

} // namespace nightjar::cli
