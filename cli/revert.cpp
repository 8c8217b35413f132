#include "bisect/revert/revert.h"

#include "bisect/night/follow_up.h"
#include "bisect/night/night.h"
#include "cli/commands.h"
#include "harness/formats/json_report.h"
#include "harness/formats/text_report.h"
#include "harness/support/error.h"

#include <algorithm>

namespace nightjar::cli {
namespace {

std::int64_t id = 0;
RevertOptions revertOptions;

int revert(const Options& options) {
  Runner runner(loadConfig(options.config));
  Regression regression = claimRegression(runner, id);
  try {
    revertAgain(runner, regression, revertOptions);
  } catch (const Fault&) {
    // One step was refused, but the patch is new and the other steps may have been taken.
    if (regression.revert &&
        std::ranges::count(regression.revert->actions, RevertAction::State::Failed,
                           &RevertAction::state) != 0) {
      const RegressionReport report = reportOn(regression, runner.runs(), runner.stateFolder());
      if (!options.json)
        print(renderRegression(report, colour()));
    }
    throw;
  }
  const RegressionReport report = reportOn(regression, runner.runs(), runner.stateFolder());
  print(options.json ? regressionJson(report) : renderRegression(report, colour()));
  return exitDone;
}

void declare(const Command& root) {
  const Command command =
      root.add("revert", "Prepare and test the revert of a regression's culprit", revert,
               "nightjar revert 3\nnightjar revert 3 --local");
  addRegressionId(command, id).required();
  const Option local = command.flag("--local", revertOptions.publish,
                                    "Neither push nor land, whatever the config allows");
  command
      .flag("--retry", revertOptions.retry,
            "Run the pull request's command again if it was cut short")
      .excludes(local);
}

const Declaration declaration(70, declare);

} // namespace
} // namespace nightjar::cli
