#include "cli/commands.h"
#include "harness/formats/json_report.h"
#include "harness/formats/text_report.h"

#include <algorithm>

namespace nightjar::cli {

int compare(const Options& options) {
  Runner runner(loadConfig(options.config), options.selection);
  const Report report = compareJobs(runner, options.earlier, options.later);
  print(options.json ? comparisonJson(report) : renderMeasurements(report, colour()));
  return exitStatus(report, std::ranges::any_of(report.comparisons, [](const Comparison& each) {
                      return !each.changes.empty();
                    }));
}

} // namespace nightjar::cli
