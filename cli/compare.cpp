#include "bisect/night/night.h"
#include "cli/commands.h"
#include "harness/formats/json_report.h"
#include "harness/formats/text_report.h"

#include <algorithm>

namespace nightjar::cli {
namespace {

Selection selection;
std::string earlier;
std::string later;

int compare(const Options& options) {
  Runner runner(loadConfig(options.config), selection);
  const Report report = compareJobs(runner, earlier, later);
  print(options.json ? comparisonJson(report) : renderMeasurements(report, colour()));
  return exitStatus(report, std::ranges::any_of(report.comparisons, [](const Comparison& each) {
                      return !each.changes.empty();
                    }));
}

void declare(const Command& root) {
  const Command command =
      root.add("compare", "Two revisions side by side, measuring what is missing", compare,
               "nightjar compare 19 22\nnightjar compare main my-branch --test core");
  addSelection(command, selection);
  command.option("A", earlier, "REV", "The revision to compare with").required();
  command.option("B", later, "REV", "The revision to judge").required();
}

const Declaration declaration(30, declare);

} // namespace
} // namespace nightjar::cli
