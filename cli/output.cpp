#include "cli/commands.h"
#include "harness/support/error.h"
#include "harness/support/log.h"

namespace nightjar::cli {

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
