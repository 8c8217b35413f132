#include "harness/store/triage.h"

#include "harness/store/alert_store.h"
#include "harness/store/database.h"
#include "harness/store/regression_store.h"
#include "harness/store/revert_store.h"
#include "harness/store/suite_store.h"
#include "harness/support/error.h"

#include <algorithm>
#include <array>
#include <set>

#include <pwd.h>
#include <unistd.h>

namespace nightjar {
namespace {

constexpr std::array<std::string_view, 8> actionNames = {
    "acknowledge", "accept", "ignore", "reopen", "merge", "absorb", "link", "unlink"};

std::string accountName() {
  const passwd* account = getpwuid(getuid());
  return account != nullptr ? account->pw_name : fmt::format("user {}", getuid());
}

void record(Connection& database, std::int64_t regression, const TriageEntry& entry) {
  database.query(
      "INSERT INTO triage (regression_id, action, subject, note, who) VALUES ($1, $2, $3, $4, $5)",
      {regression, nameOf(entry.action), entry.subject, entry.note, entry.who});
}

void setState(Connection& database, std::int64_t regression, RegressionState state) {
  database.query("UPDATE regression SET state = $2 WHERE id = $1", {regression, nameOf(state)});
}

void requireStanding(const Regression& regression, bool orDecided) {
  if (regression.isStanding() || (orDecided && regression.isDecided()))
    return;
  throw InputError("regression {} is {}{}", regression.id, nameOf(regression.state),
                   regression.isDecided()
                       ? fmt::format("; `nightjar triage reopen {}` undoes that", regression.id)
                   : regression.note.empty() ? ""
                                             : ": " + regression.note);
}

void merge(Connection& database, const Regression& regression, const TriageEntry& decision) {
  const Regression into = RegressionStore(database).require(std::stoll(decision.subject));
  if (into.id == regression.id)
    throw InputError("regression {} cannot be merged into itself", into.id);
  requireStanding(regression, true);
  requireStanding(into, true);
  if (regression.improvement != into.improvement)
    throw InputError("of {} and {}, one is an improvement and one a regression", regression.id,
                     into.id);
  if (!regression.compiler.empty() && into.compiler.empty())
    throw InputError("regression {} is the nightly's and {} is imported; merge them the other way "
                     "round",
                     regression.id, into.id);
  if (!regression.compiler.empty() && regression.compiler != into.compiler)
    throw InputError("regression {} is in {}, and {} in {}", regression.id, regression.compiler,
                     into.id, into.compiler);

  const std::vector<Parameter> both = {regression.id, into.id};
  database.query(R"(
      INSERT INTO change (regression_id, job, target, test, metric, good, bad, before, after,
                          status_before, status_after, behaviour, detail, noisy)
      SELECT $2, job, target, test, metric, good, bad, before, after, status_before, status_after,
             behaviour, detail, noisy
      FROM change WHERE regression_id = $1 ORDER BY id
      ON CONFLICT DO NOTHING)",
                 both);
  database.query("UPDATE alert SET regression_id = $2 WHERE regression_id = $1", both);
  database.query("UPDATE regression SET state = 'merged', note = $2 WHERE id = $1",
                 {regression.id, fmt::format("merged into regression {}", into.id)});
  // It was not tested against the changes that have been added.
  if (!regression.changes.empty())
    saveRevert(database, into.id, std::nullopt);
  AlertStore(database).refresh({into.id});
  record(database, into.id,
         {TriageAction::Absorb, std::to_string(regression.id), decision.note, decision.who});
  for (const std::string& bug : linkedBugs(regression.triage))
    if (!contains(linkedBugs(into.triage), bug))
      record(database, into.id,
             {TriageAction::Link, bug, fmt::format("from regression {}", regression.id),
              decision.who});
}

void apply(Connection& database, const Regression& regression, const TriageEntry& decision) {
  switch (decision.action) {
  case TriageAction::Acknowledge:
    requireStanding(regression, false);
    break;
  case TriageAction::Accept:
  case TriageAction::Ignore:
    requireStanding(regression, true);
    setState(database, regression.id,
             decision.action == TriageAction::Accept ? RegressionState::Accepted
                                                     : RegressionState::Ignored);
    break;
  case TriageAction::Reopen:
    if (!regression.isDecided())
      throw InputError("regression {} is {}; only an accepted or ignored one can be reopened",
                       regression.id, nameOf(regression.state));
    setState(database, regression.id, RegressionState::Open);
    AlertStore(database).refresh({regression.id});
    break;
  case TriageAction::Merge:
    merge(database, regression, decision);
    break;
  case TriageAction::Link:
    if (decision.subject.empty())
      throw InputError("name the bug, by its address or its number");
    break;
  case TriageAction::Unlink:
    if (!contains(linkedBugs(regression.triage), decision.subject))
      throw InputError("regression {} has no link to \"{}\"", regression.id, decision.subject);
    break;
  case TriageAction::Absorb:
    break;
  }
  record(database, regression.id, decision);
}

} // namespace

std::string_view nameOf(TriageAction action) {
  return actionNames.at(static_cast<std::size_t>(action));
}

TriageRecord loadTriage(Connection& database, std::int64_t regression) {
  TriageRecord entries;
  for (const Row& row : database.query(R"(
           SELECT *, to_char(time AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS"Z"') AS utc
           FROM triage WHERE regression_id = $1 ORDER BY id)",
                                       {regression}))
    entries.push_back(
        {static_cast<TriageAction>(std::ranges::find(actionNames, row.text("action")) -
                                   actionNames.begin()),
         row.text("subject"), row.text("note"), row.text("who"), row.text("utc")});
  return entries;
}

bool isAcknowledged(const TriageRecord& record) {
  return std::ranges::find(record, TriageAction::Acknowledge, &TriageEntry::action) != record.end();
}

Strings linkedBugs(const TriageRecord& record) {
  Strings bugs;
  for (const TriageEntry& entry : record) {
    if (entry.action == TriageAction::Link && !contains(bugs, entry.subject))
      bugs.push_back(entry.subject);
    else if (entry.action == TriageAction::Unlink)
      std::erase(bugs, entry.subject);
  }
  return bugs;
}

void triage(Connection& database, const std::vector<std::int64_t>& regressions,
            TriageEntry decision, bool mayWait) {
  decision.subject = trim(decision.subject);
  if (trim(decision.who).empty())
    decision.who = accountName();
  RegressionStore store(database);
  // A night that is at work would save the changes as it loaded them. States it leaves alone.
  std::set<std::string> compilers;
  if (decision.action == TriageAction::Merge)
    for (const std::int64_t id : regressions)
      compilers.insert(store.require(id).compiler);
  compilers.erase("");
  if (mayWait)
    for (const std::string& compiler : compilers)
      lockCompiler(database, compiler);

  Transaction transaction(database);
  for (const std::string& compiler : compilers)
    if (!tryLockCompilerUntilCommit(database, compiler))
      throw InputError("a night or a worker is busy with {}; merge when it has finished", compiler);
  lockImported(database);
  for (const std::int64_t id : std::set(regressions.begin(), regressions.end()))
    apply(database, store.require(id), decision);
  transaction.commit();
}

} // namespace nightjar
