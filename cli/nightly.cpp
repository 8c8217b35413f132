#include "bisect/night/announce.h"
#include "bisect/night/night.h"
#include "cli/commands.h"
#include "harness/formats/json_report.h"
#include "harness/formats/markdown_report.h"
#include "harness/formats/text_report.h"

#include <algorithm>

namespace nightjar::cli {
namespace {

Selection selection;
NightOptions night;
ReportFormats formats;

int nightly(const Options& options) {
  formats.check(options);
  Runner runner(loadConfig(options.config), selection);
  const Report report = runNight(runner, night);
  print(options.json       ? nightJson(report)
        : formats.markdown ? nightMarkdown(report)
                           : renderNight(report, colour()));
  formats.writeJunit(report);
  announceNight(runner, report);
  return exitStatus(report, std::ranges::any_of(report.regressions, &RegressionReport::isNew));
}

void declare(const Command& root) {
  const Command command =
      root.add("nightly", "Measure the tip, bisect what got worse, test reverts", nightly,
               "nightjar nightly\nnightjar nightly --since v1.2 --job arm-O2");
  addSelection(command, selection);
  command.option("--since", night.since, "REV", "Compare with this revision, not the last night's");
  command.flag("--no-bisect", night.bisect,
               "Only find changes; `nightjar bisect ID` does the rest");
  command.flag("--no-explain", night.explain, "Do not look for the function and the pass");
  command.flag("--no-revert", night.revert, "Prepare no reverts");
  formats.declare(command);
}

const Declaration declaration(10, declare);

} // namespace
} // namespace nightjar::cli
