#include "bisect/night/blame.h"
#include "cli/commands.h"
#include "harness/formats/json_report.h"
#include "harness/formats/text_report.h"
#include "harness/support/error.h"

namespace nightjar::cli {
namespace {

BisectionReport search(const Options& options) {
  const OneShot& request = options.oneShot;
  if (!request.repo.empty()) {
    if (request.script.empty() && request.value.empty() && request.cc.empty())
      throw InputError("say what to test with --script, --value or --cc");
    return bisectOnce(request);
  }
  if (options.id == 0)
    throw InputError("give a regression's id, or --repo, --good, --bad and what to test; see "
                     "`nightjar bisect --help`");
  Runner runner(loadConfig(options.config));
  return bisectRegression(runner, claimRegression(runner, options.id));
}

} // namespace

int bisect(const Options& options) {
  const BisectionReport report = search(options);
  print(options.json ? bisectionJson(report) : renderBisection(report, colour()));
  return exitDone;
}

} // namespace nightjar::cli
