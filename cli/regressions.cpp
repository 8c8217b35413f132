#include "bisect/revert/revert.h"
#include "cli/commands.h"
#include "harness/formats/json_report.h"
#include "harness/formats/text_report.h"
#include "harness/store/database.h"

namespace nightjar::cli {
namespace {

std::int64_t id = 0;
bool all = false;
bool improvements = false;

int regressions(const Options& options) {
  // No Runner, and so no lock: this answers while a night is running.
  Connection database = openDatabase();
  RunStore runs(database, thisMachine());
  RegressionStore store(database);
  std::vector<RegressionReport> reports;
  for (const Regression& regression : id != 0 ? std::vector{store.require(id)} : store.list(!all))
    reports.push_back(reportOn(regression, runs, stateFolder()));
  if (options.json)
    print(regressionsJson(reports));
  else if (id != 0)
    print(renderRegression(reports.front(), colour(), true));
  else
    print(renderListing(reports, {.closedToo = all, .improvements = improvements}, colour()));
  return exitDone;
}

void declare(const Command& root) {
  const Command command =
      root.add("regressions", "List the open regressions, of imported machines too", regressions,
               "nightjar regressions\nnightjar regressions 3\nnightjar regressions --all --json");
  command.option("ID", id, "INT", "Just this one, with all its changes").positive();
  command.flag("--all", all, "Closed ones too");
  command.flag("--improvements", improvements, "The changes for the better instead");
}

const Declaration declaration(40, declare);

} // namespace
} // namespace nightjar::cli
