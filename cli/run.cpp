#include "bisect/night/night.h"
#include "cli/commands.h"
#include "harness/formats/json_report.h"
#include "harness/formats/text_report.h"

namespace nightjar::cli {
namespace {

Selection selection;
std::string revision;
bool functions = false;

int run(const Options& options) {
  Runner runner(loadConfig(options.config), selection);
  const Report report = runJobs(runner, revision, functions);
  print(options.json ? runJson(report) : renderMeasurements(report, colour()));
  return exitStatus(report, false);
}

void declare(const Command& root) {
  const Command command =
      root.add("run", "Build, measure and store one revision", run,
               "nightjar run\nnightjar run --rev main~10 --test core/chess --json --functions");
  addSelection(command, selection);
  command.option("--rev", revision, "REV", "A commit or release (default: the tip)");
  command.flag("--functions", functions, "With --json, add instructions by function");
}

const Declaration declaration(20, declare);

} // namespace
} // namespace nightjar::cli
