#include "cli/commands.h"

#include "harness/formats/junit_report.h"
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

void ReportFormats::declare(const Command& command) {
  command.flag("--markdown", markdown, "Print the report as Markdown");
  command.option("--junit", junit, "FILE", "Write it as JUnit XML too");
}

void ReportFormats::check(const Options& options) const {
  if (markdown && options.json)
    throw InputError("choose one of --markdown and --json");
  // An old report must not pass for this command's either.
  try {
    writeJunit({.errors = {"the command did not come to its end"}});
  } catch (const std::runtime_error& error) {
    throw InputError("--junit: {}", error.what());
  }
}

void ReportFormats::writeJunit(const Report& report) const {
  if (!junit.empty())
    writeFile(junit, junitReport(report));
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
