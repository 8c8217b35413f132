#include "cli/commands.h"

#include "harness/formats/report.h"
#include "harness/runner/runner.h"
#include "harness/support/error.h"
#include "harness/support/log.h"

namespace nightjar::cli {

void addSelection(const Command& command, Selection& selection) {
  command.option("--job", selection.jobs, "NAME", "Only this job; may be repeated");
  command.option("--test", selection.tests, "NAME", "Only this test or suite; may be repeated");
}

Option addRegressionId(const Command& command, std::int64_t& id) {
  return command.option("ID", id, "INT", "A regression, as `nightjar regressions` lists it");
}

void print(const std::string& text) {
  log::clearProgress();
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0)
    throw Fault("cannot write the result: {}", lastError());
}

bool colour() {
  return log::wantsColour(stdout);
}

int exitStatus(const Report& report, bool foundRegression) {
  if (!report.errors.empty())
    return report.faulted ? exitFault : exitBadInput;
  return foundRegression ? exitRegression : exitDone;
}

} // namespace nightjar::cli
