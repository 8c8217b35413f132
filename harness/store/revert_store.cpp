#include "harness/store/revert_store.h"

#include <algorithm>
#include <array>

namespace nightjar {
namespace {

constexpr std::array<std::string_view, 8> effectNames = {
    "cures", "does-not-cure", "undecided", "breaks", "slows", "improves", "unchecked", "left-out"};
constexpr std::array<std::string_view, 4> realTimeNames = {"not-measured", "worse", "not-worse",
                                                           "unclear"};
constexpr std::array<std::string_view, 3> actionNames = {"land", "push", "pull-request"};
constexpr std::array<std::string_view, 4> stateNames = {"held", "started", "done", "failed"};

/// The tables' CHECK constraints allow no other names.
template <typename Enum, std::size_t Size>
Enum named(const std::array<std::string_view, Size>& names, const std::string& name) {
  return static_cast<Enum>(std::ranges::find(names, name) - names.begin());
}

} // namespace

std::string_view nameOf(RevertEffect::Kind kind) {
  return effectNames.at(static_cast<std::size_t>(kind));
}

std::string_view nameOf(RealTime realTime) {
  return realTimeNames.at(static_cast<std::size_t>(realTime));
}

std::string_view nameOf(RevertAction::Kind kind) {
  return actionNames.at(static_cast<std::size_t>(kind));
}

std::string_view nameOf(RevertAction::State state) {
  return stateNames.at(static_cast<std::size_t>(state));
}

void saveRevert(Connection& database, std::int64_t regression,
                const std::optional<Revert>& revert) {
  Transaction transaction(database);
  database.query("DELETE FROM revert WHERE regression_id = $1", {regression});
  if (revert) {
    database.query(R"(
        INSERT INTO revert (regression_id, tip, verified, report, patch, recommended, reason,
                            real_time, commit, branch, clone, dependents, kept_files, conflicts,
                            measured_without)
        VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15))",
                   {regression, revert->tip, revert->verified, revert->report, Bytes{revert->patch},
                    revert->recommended, revert->reason, nameOf(revert->realTime), revert->commit,
                    revert->branch, revert->clone, revert->dependents, revert->keptFiles,
                    revert->conflicts, revert->measuredWithout});
    int position = 0;
    for (const RevertEffect& effect : revert->effects)
      database.query("INSERT INTO revert_effect VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)",
                     {regression, position++, nameOf(effect.kind), effect.job, effect.test,
                      effect.metric, effect.without, effect.with, effect.text});
  }
  transaction.commit();
}

std::optional<Revert> loadRevert(Connection& database, std::int64_t regression) {
  const Rows rows = database.query(R"(
      SELECT revert.*, compiler, candidates[1] AS culprit
      FROM revert JOIN regression ON id = regression_id WHERE id = $1)",
                                   {regression});
  if (rows.empty())
    return std::nullopt;
  const Row& row = rows[0];
  Revert revert{.tip = row.text("tip"),
                .verified = row.boolean("verified"),
                .report = row.text("report"),
                .patch = row.bytes("patch"),
                .recommended = row.boolean("recommended"),
                .reason = row.text("reason"),
                .realTime = named<RealTime>(realTimeNames, row.text("real_time")),
                .commit = row.text("commit"),
                .branch = row.text("branch"),
                .clone = row.text("clone"),
                .dependents = row.texts("dependents"),
                .keptFiles = row.texts("kept_files"),
                .conflicts = row.texts("conflicts"),
                .measuredWithout = row.texts("measured_without"),
                .actions = loadActions(database, row.text("compiler"), row.text("culprit"))};
  for (const Row& effect : database.query(
           "SELECT * FROM revert_effect WHERE regression_id = $1 ORDER BY position", {regression}))
    revert.effects.push_back({named<RevertEffect::Kind>(effectNames, effect.text("kind")),
                              effect.text("job"), effect.text("test"), effect.text("metric"),
                              effect.number("without_revert"), effect.number("with_revert"),
                              effect.text("text")});
  return revert;
}

void saveAction(Connection& database, const std::string& compiler, const std::string& culprit,
                const RevertAction& action) {
  // A step that turns out to have succeeded keeps the date on which it was started.
  database.query(R"(
      INSERT INTO revert_action AS old VALUES ($1, $2, $3, $4, $5, $6, $7)
      ON CONFLICT (compiler, culprit, kind) DO UPDATE
      SET state = $4, commit = $5, branch = $6, detail = $7,
          date = CASE WHEN $4 = 'done' AND old.state = 'started' THEN old.date ELSE now() END)",
                 {compiler, culprit, nameOf(action.kind), nameOf(action.state), action.commit,
                  action.branch, action.detail});
}

std::vector<RevertAction> loadActions(Connection& database, const std::string& compiler,
                                      const std::string& culprit) {
  std::vector<RevertAction> actions;
  for (const Row& row : database.query(R"(
           SELECT *, extract(epoch FROM date)::bigint AS seconds FROM revert_action
           WHERE (compiler, culprit) = ($1, $2))",
                                       {compiler, culprit}))
    actions.push_back({named<RevertAction::Kind>(actionNames, row.text("kind")),
                       named<RevertAction::State>(stateNames, row.text("state")),
                       row.text("commit"), row.text("branch"), row.text("detail"),
                       row.integer("seconds")});
  std::ranges::sort(actions, {}, &RevertAction::kind);
  return actions;
}

int othersActedOnToday(Connection& database, const std::string& compiler,
                       const std::string& culprit) {
  const Rows rows = database.query(R"(
      SELECT count(DISTINCT culprit) AS others FROM revert_action
      WHERE compiler = $1 AND culprit <> $2 AND state IN ('started', 'done')
            AND date > now() - interval '24 hours')",
                                   {compiler, culprit});
  return static_cast<int>(rows[0].integer("others"));
}

void addCure(Connection& database, std::int64_t regression, const Cure& cure) {
  database.query("INSERT INTO cure (regression_id, culprit, since, until) VALUES ($1, $2, $3, $4)",
                 {regression, cure.culprit, cure.since, cure.until});
}

std::vector<Cure> loadCures(Connection& database, std::int64_t regression) {
  std::vector<Cure> cures;
  for (const Row& row :
       database.query("SELECT * FROM cure WHERE regression_id = $1 ORDER BY id", {regression}))
    cures.push_back({row.text("culprit"), row.text("since"), row.text("until")});
  return cures;
}

} // namespace nightjar
