#include "bisect/revert/revert.h"
#include "cli/commands.h"
#include "harness/formats/json_report.h"
#include "harness/formats/text_report.h"
#include "harness/store/database.h"

namespace nightjar::cli {
namespace {

bool all = false;

int regressions(const Options& options) {
  // No Runner, and so no lock: this answers while a night is running.
  Connection database = openDatabase();
  RunStore runs(database, thisMachine());
  std::vector<RegressionReport> reports;
  Strings texts;
  for (const Regression& regression : RegressionStore(database).list(!all)) {
    reports.push_back(reportOn(regression, runs, stateFolder()));
    texts.push_back(renderRegression(reports.back(), colour()));
  }
  if (texts.empty())
    texts.emplace_back(all ? "No regressions.\n" : "No open regressions.\n");
  print(options.json ? regressionsJson(reports) : join(texts, "\n"));
  return exitDone;
}

void declare(const Command& root) {
  root.add("regressions", "List the open regressions", regressions,
           "nightjar regressions\nnightjar regressions --all --json")
      .flag("--all", all, "Closed ones too");
}

const Declaration declaration(40, declare);

} // namespace
} // namespace nightjar::cli
