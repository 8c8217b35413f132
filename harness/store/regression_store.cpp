#include "harness/store/regression_store.h"

#include "harness/store/alert_store.h"
#include "harness/store/explanation_store.h"
#include "harness/store/revert_store.h"
#include "harness/support/error.h"

#include <algorithm>
#include <array>

namespace nightjar {
namespace {

constexpr std::array<std::string_view, 5> verdictNames = {"pending", "culprit", "range",
                                                          "inconclusive", "no-change"};
constexpr std::array<std::string_view, 7> stateNames = {
    "open", "fixed", "merged", "withdrawn", "provisional", "accepted", "ignored"};

/// The table's CHECK constraints allow no other names.
template <typename Enum, std::size_t Size>
Enum named(const std::array<std::string_view, Size>& names, const std::string& name) {
  return static_cast<Enum>(std::ranges::find(names, name) - names.begin());
}

/// The orders that every alert allows, or if there are none, those that any does.
Strings candidatesOf(const std::vector<Alert>& alerts) {
  Strings shared = alerts.front().candidates;
  for (const Alert& alert : alerts)
    std::erase_if(shared,
                  [&](const std::string& order) { return !contains(alert.candidates, order); });
  if (!shared.empty())
    return shared;
  for (const Alert& alert : alerts)
    for (const std::string& order : alert.candidates)
      if (!contains(shared, order))
        shared.push_back(order);
  return shared;
}

/// Leaves out the alerts that no longer count, unless all are such, and says what the rest show.
void sumUpAlerts(Regression& regression) {
  if (regression.alerts.empty()) {
    if (regression.compiler.empty() && regression.note.empty())
      regression.note = "its changes have joined another regression, or their machine was deleted";
    return;
  }
  const AlertState state = std::ranges::min(regression.alerts, {}, &Alert::state).state;
  std::erase_if(regression.alerts, [&](const Alert& alert) {
    return alert.state > std::max(state, AlertState::Provisional);
  });
  if (!regression.compiler.empty())
    return;
  regression.candidates = candidatesOf(regression.alerts);
  if (state == AlertState::Fixed)
    regression.note = "back to the old level at " + regression.alerts.front().cured;
  else if (state == AlertState::Machine)
    regression.note = "the machine's description changed, and most of its series moved with it";
  else if (state == AlertState::Withdrawn)
    regression.note = "the other runs do not bear it out";
}

} // namespace

std::string_view nameOf(Verdict verdict) {
  return verdictNames.at(static_cast<std::size_t>(verdict));
}

std::string_view nameOf(RegressionState state) {
  return stateNames.at(static_cast<std::size_t>(state));
}

std::map<std::string, Baseline> RegressionStore::baselines(std::int64_t job) {
  std::map<std::string, Baseline> found;
  for (const Row& row : database_.query("SELECT * FROM baseline WHERE job_id = $1", {job}))
    found[row.text("test")] = {row.text("seen"), row.text("passed")};
  return found;
}

void RegressionStore::setBaseline(std::int64_t job, const std::string& test,
                                  const Baseline& baseline) {
  database_.query(R"(
      INSERT INTO baseline (job_id, test, seen, passed) VALUES ($1, $2, $3, $4)
      ON CONFLICT (job_id, test) DO UPDATE SET seen = $3, passed = $4, updated = now())",
                  {job, test, baseline.seen, baseline.passed});
}

std::string RegressionStore::lastExamined(const std::string& compiler) {
  const Rows rows = database_.query(R"(
      SELECT passed FROM baseline JOIN job ON job.id = job_id
      WHERE compiler = $1 AND test = $2 AND passed <> '' ORDER BY updated DESC LIMIT 1)",
                                    {compiler, buildTest});
  return rows.empty() ? "" : rows[0].text("passed");
}

bool RegressionStore::wasExamined(const std::string& pairKey) {
  return !database_.query("SELECT 1 FROM examined_pair WHERE key = $1", {pairKey}).empty();
}

void RegressionStore::markExamined(const std::string& pairKey) {
  database_.query("INSERT INTO examined_pair VALUES ($1) ON CONFLICT DO NOTHING", {pairKey});
}

void RegressionStore::save(Regression& regression) {
  Transaction transaction(database_);
  std::vector<Parameter> values = {
      regression.compiler,   nameOf(regression.state), nameOf(regression.verdict),
      regression.candidates, regression.confidence,    regression.note,
      regression.checked,    regression.announced,     regression.drift};
  if (regression.id == 0) {
    const Rows added = database_.query(R"(
        INSERT INTO regression
               (compiler, state, verdict, candidates, confidence, note, checked, announced, drift)
        VALUES (nullif($1, ''), $2, $3, $4, $5, $6, $7, $8, $9) RETURNING id)",
                                       values);
    regression.id = added[0].integer("id");
  } else {
    values.emplace_back(regression.id);
    database_.query(R"(
        UPDATE regression
        SET (compiler, verdict, candidates, confidence, note, checked, announced, drift)
            = (nullif($1, ''), $3, $4, $5, $6, $7, $8, $9),
            state = CASE WHEN state IN ('accepted', 'ignored') THEN state ELSE $2 END
        WHERE id = $10)",
                    values);
  }
  database_.query("DELETE FROM change WHERE regression_id = $1", {regression.id});
  for (const Change& change : regression.changes)
    database_.query(R"(
        INSERT INTO change (regression_id, job, target, test, metric, good, bad, before, after,
                            status_before, status_after, behaviour, detail, noisy)
        VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14)
        ON CONFLICT DO NOTHING)",
                    {regression.id, change.job, change.target, change.test, change.metric,
                     change.good, change.bad, change.before, change.after,
                     nameOf(change.statusBefore), nameOf(change.statusAfter), change.behaviour,
                     change.detail, change.noisy});
  saveRevert(database_, regression.id, regression.revert);
  transaction.commit();
}

Regression RegressionStore::load(const Row& row) {
  Regression regression{.id = row.integer("id"),
                        .compiler = row.text("compiler"),
                        .state = named<RegressionState>(stateNames, row.text("state")),
                        .verdict = named<Verdict>(verdictNames, row.text("verdict")),
                        .candidates = row.texts("candidates"),
                        .confidence = row.number("confidence").value(),
                        .note = row.text("note"),
                        .checked = row.text("checked"),
                        .announced = row.boolean("announced"),
                        .drift = row.boolean("drift"),
                        .explanations = loadExplanations(database_, row.integer("id")),
                        .alerts = AlertStore(database_).ofRegression(row.integer("id")),
                        .improvement = row.boolean("improvement"),
                        .triage = loadTriage(database_, row.integer("id"))};
  sumUpAlerts(regression);
  for (const Row& change : database_.query(
           "SELECT * FROM change WHERE regression_id = $1 ORDER BY id", {regression.id}))
    regression.changes.push_back(
        {change.text("job"), change.text("target"), change.text("test"), change.text("metric"),
         change.text("good"), change.text("bad"), change.number("before").value(),
         change.number("after").value(), statusNamed(change.text("status_before")),
         statusNamed(change.text("status_after")), change.text("behaviour"), change.text("detail"),
         change.boolean("noisy")});
  regression.revert = loadRevert(database_, regression.id);
  return regression;
}

std::optional<Regression> RegressionStore::find(std::int64_t id) {
  const Rows rows = database_.query("SELECT * FROM regression WHERE id = $1::bigint", {id});
  return rows.empty() ? std::nullopt : std::optional(load(rows[0]));
}

Regression RegressionStore::require(std::int64_t id) {
  std::optional<Regression> regression = find(id);
  if (!regression)
    throw InputError("there is no regression {}; `nightjar regressions` lists them", id);
  return std::move(*regression);
}

std::vector<Regression> RegressionStore::list(bool onlyOpen, const std::string& compiler) {
  std::vector<Regression> found;
  for (const Row& row : database_.query(R"(
           SELECT * FROM regression
           WHERE (state IN ('open', 'provisional') OR NOT $1) AND (compiler = $2 OR $2 = '')
           ORDER BY id)",
                                        {onlyOpen, compiler}))
    found.push_back(load(row));
  return found;
}

} // namespace nightjar
