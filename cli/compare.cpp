#include "bisect/night/night.h"
#include "cli/commands.h"
#include "harness/formats/json_report.h"
#include "harness/formats/markdown_report.h"
#include "harness/formats/text_report.h"

#include <algorithm>

namespace nightjar::cli {
namespace {

Selection selection;
std::string earlier;
std::string later;
double threshold = 0;
ReportFormats formats;

int compare(const Options& options) {
  formats.check(options);
  Config config = loadConfig(options.config);
  if (threshold > 0)
    config.thresholds = config.thresholds.setTo(threshold / 100);
  Runner runner(std::move(config), selection);
  const Report report = compareJobs(runner, earlier, later);
  print(options.json       ? comparisonJson(report)
        : formats.markdown ? comparisonMarkdown(report)
                           : renderMeasurements(report, colour()));
  formats.writeJunit(report);
  return exitStatus(report, std::ranges::any_of(report.comparisons, [](const Comparison& each) {
                      return !each.changes.empty();
                    }));
}

void declare(const Command& root) {
  const Command command =
      root.add("compare", "Two revisions side by side, measuring what is missing", compare,
               "nightjar compare 19 22\nnightjar compare main my-branch --markdown --threshold 1");
  addSelection(command, selection);
  command.option("A", earlier, "REV", "The revision to compare with").required();
  command.option("B", later, "REV", "The revision to judge").required();
  command.option("--threshold", threshold, "PERCENT", "The smallest change that counts").positive();
  formats.declare(command);
}

const Declaration declaration(30, declare);

} // namespace
} // namespace nightjar::cli
