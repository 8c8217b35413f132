#include "harness/store/triage.h"

#include "bisect/revert/revert.h"
#include "cli/commands.h"
#include "harness/formats/json_report.h"
#include "harness/formats/text_report.h"
#include "harness/store/database.h"
#include "harness/support/error.h"

#include <charconv>

namespace nightjar::cli {
namespace {

Strings idTexts;
std::int64_t id = 0;
std::int64_t into = 0;
TriageEntry decision;

std::vector<std::int64_t> chosenIds() {
  if (idTexts.empty())
    return {id};
  std::vector<std::int64_t> ids;
  for (const std::string& text : idTexts) {
    const auto [end, error] =
        std::from_chars(text.data(), text.data() + text.size(), ids.emplace_back());
    if (error != std::errc() || end != text.data() + text.size())
      throw InputError("\"{}\" is not the id of a regression; `nightjar regressions` lists them",
                       text);
  }
  return ids;
}

int decide(TriageAction action, const Options& options) {
  std::vector<std::int64_t> ids = chosenIds();
  decision.action = action;
  if (action == TriageAction::Merge)
    decision.subject = std::to_string(into);
  Connection database = openDatabase();
  triage(database, ids, decision);

  RunStore runs(database, thisMachine());
  std::vector<RegressionReport> reports;
  for (const std::int64_t shown : action == TriageAction::Merge ? std::vector{into} : ids)
    reports.push_back(reportOn(RegressionStore(database).require(shown), runs, stateFolder()));
  print(options.json ? regressionsJson(reports) : renderRegressions(reports, colour()));
  return exitDone;
}

Command addAction(const Command& group, TriageAction action, const char* summary,
                  const char* example) {
  const Command command = group.add(
      std::string(nameOf(action)).c_str(), summary,
      [action](const Options& options) { return decide(action, options); }, example);
  if (action == TriageAction::Link || action == TriageAction::Unlink) {
    addRegressionId(command, id).required();
    command.option("BUG", decision.subject, "TEXT", "Its address or number").required();
  } else {
    command.option("ID", idTexts, "INT", "Regressions, as `nightjar regressions` lists them")
        .required();
  }
  command.option("--note", decision.note, "TEXT", "Why; it goes into the record");
  command.option("--by", decision.who, "NAME", "Who decides (default: your account's name)");
  return command;
}

void declare(const Command& root) {
  const Command group =
      root.addGroup("triage", "Acknowledge, accept, ignore or merge regressions, or link a bug",
                    "nightjar triage acknowledge 3\nnightjar triage merge 4 5 --into 3");
  addAction(group, TriageAction::Acknowledge, "Someone is looking at it; it stays open",
            "nightjar triage acknowledge 3 4");
  addAction(group, TriageAction::Accept, "It is real and will stay; no more bisection or revert",
            "nightjar triage accept 3 --note 'the price of the new checks'");
  addAction(group, TriageAction::Ignore, "It is not real; no more bisection or revert",
            "nightjar triage ignore 3 --note 'a fan failed'");
  addAction(group, TriageAction::Reopen, "Undo accept or ignore", "nightjar triage reopen 3");
  addAction(group, TriageAction::Merge, "They have the cause of another regression",
            "nightjar triage merge 4 5 --into 3")
      .option("--into", into, "ID", "The regression that stays; required")
      .required();
  addAction(group, TriageAction::Link, "Link a bug",
            "nightjar triage link 3 https://bugs.example.org/1234");
  addAction(group, TriageAction::Unlink, "Remove the link to a bug",
            "nightjar triage unlink 3 https://bugs.example.org/1234");
}

const Declaration declaration(45, declare);

} // namespace
} // namespace nightjar::cli
