#include "cli/commands.h"
#include "harness/formats/json_report.h"
#include "harness/formats/text_report.h"

namespace nightjar::cli {

int run(const Options& options) {
  Runner runner(loadConfig(options.config), options.selection);
  const Report report = runJobs(runner, options.revision, options.functions);
  print(options.json ? runJson(report) : renderMeasurements(report, colour()));
  return exitStatus(report, false);
}

} // namespace nightjar::cli
