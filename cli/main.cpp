// Runs the command that is asked for, and turns errors into exit statuses.

#include "cli/commands.h"
#include "harness/formats/json_report.h"
#include "harness/support/error.h"
#include "harness/support/interrupt.h"
#include "harness/support/log.h"
#include "harness/support/startup.h"

#include <csignal>

namespace nightjar::cli {
namespace {

int runToTheEnd(const Invocation& invocation) {
  constexpr int mostStarts = 3;
  for (int start = 1;; ++start) {
    try {
      return invocation.handler(invocation.options);
    } catch (const StartAgain&) {
      if (start == mostStarts)
        throw Fault("our clones are damaged each time that they are made; check the repository "
                    "with `git fsck`, and this machine's disk");
      log::note("starting again; all that has been measured is kept");
    }
  }
}

int dispatch(int argc, char** argv) {
  Invocation invocation;
  const auto fail = [&](int status, const std::string& message) {
    log::error(message);
    if (invocation.options.json)
      std::fputs(objectJson({{"error", message}}).c_str(), stdout);
    return status;
  };
  try {
    parseCommandLine(argc, argv, invocation);
    log::setQuiet(invocation.options.quiet);
    return runToTheEnd(invocation);
  } catch (const InputError& error) {
    return fail(exitBadInput, error.what());
  } catch (const Interrupted&) {
    log::error("interrupted; finished runs are kept, and the same command goes on from there");
    // Ending by the signal lets a calling shell know that it should stop too.
    std::raise(interruptSignal());
    return exitFault;
  } catch (const std::exception& error) {
    return fail(exitFault, error.what());
  }
}

} // namespace
} // namespace nightjar::cli

// NOLINTNEXTLINE(bugprone-exception-escape): only reporting an error can throw here
int main(int argc, char** argv) {
  nightjar::prepareDescriptors();
  nightjar::catchInterrupts();
  return nightjar::cli::dispatch(argc, argv);
}
