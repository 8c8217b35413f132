#include "harness/store/alert_store.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace nightjar {
namespace {

constexpr std::array<std::string_view, 3> kindNames = {"step", "drift", "failure"};
constexpr std::array<std::string_view, 5> stateNames = {"confirmed", "provisional", "fixed",
                                                        "machine", "withdrawn"};

AlertKind kindOf(const Row& row) {
  return static_cast<AlertKind>(std::ranges::find(kindNames, row.text("kind")) - kindNames.begin());
}

AlertState stateOf(const Row& row) {
  return static_cast<AlertState>(std::ranges::find(stateNames, row.text("state")) -
                                 stateNames.begin());
}

std::string arrayText(const std::vector<Id>& ids) {
  Strings texts;
  for (const Id id : ids)
    texts.push_back(std::to_string(id));
  return "{" + join(texts, ",") + "}";
}

/// One field of every alert, as an array.
template <typename Value, typename Field>
Parameter column(const std::vector<AlertRecord>& alerts, Field field) {
  std::vector<Value> values;
  values.reserve(alerts.size());
  for (const AlertRecord& alert : alerts)
    values.emplace_back(std::invoke(field, alert));
  return values;
}

int lntState(const Row& row) {
  constexpr int detected = 0;
  constexpr int staged = 1;
  constexpr int active = 10;
  constexpr int willNotFix = 20;
  constexpr int ignored = 21;
  constexpr int fixed = 22;
  const std::string regression = row.text("regression_state");
  if (regression == "accepted")
    return willNotFix;
  if (regression == "ignored")
    return ignored;
  if (regression == "fixed" || stateOf(row) == AlertState::Fixed)
    return fixed;
  if (row.boolean("triaged"))
    return active;
  return stateOf(row) == AlertState::Provisional ? detected : staged;
}

} // namespace

std::string_view nameOf(AlertKind kind) {
  return kindNames.at(static_cast<std::size_t>(kind));
}

std::string_view nameOf(AlertState state) {
  return stateNames.at(static_cast<std::size_t>(state));
}

std::vector<AlertRecord> AlertStore::around(Id machine, const std::vector<Id>& orders,
                                            const std::vector<Id>& tests) {
  std::vector<AlertRecord> alerts;
  for (const Row& row : database_.query(R"(
           SELECT *, coalesce(cured, 0) AS cured_or_zero,
                  (SELECT compiler IS NOT NULL
                          OR EXISTS (SELECT FROM triage WHERE regression_id = regression.id)
                   FROM regression WHERE regression.id = alert.regression_id) AS pinned
           FROM alert
           WHERE machine_id = $1
             AND (bad = ANY($2::integer[]) OR cured = ANY($2::integer[]) OR state = 'provisional'
                  OR test_id = ANY($3::integer[]) AND state = 'confirmed' AND worse)
           ORDER BY id)",
                                        {machine, orders, tests})) {
    AlertRecord& alert =
        alerts.emplace_back(AlertRecord{.id = row.integer("id"),
                                        .regression = row.integer("regression_id"),
                                        .pinned = row.boolean("pinned"),
                                        .test = row.integer("test_id"),
                                        .metric = static_cast<std::uint32_t>(row.integer("metric")),
                                        .kind = kindOf(row),
                                        .worse = row.boolean("worse"),
                                        .state = stateOf(row),
                                        .good = row.integer("good"),
                                        .bad = row.integer("bad"),
                                        .surelyGood = row.integer("surely_good"),
                                        .cured = row.integer("cured_or_zero"),
                                        .before = row.number("before").value_or(0),
                                        .after = row.number("after").value_or(0),
                                        .noisy = row.boolean("noisy")});
    for (const std::string& order : row.texts("candidates"))
      alert.candidates.push_back(std::stoll(order));
  }
  return alerts;
}

std::map<Id, std::string> AlertStore::sortKeys(const std::vector<Id>& orders) {
  std::map<Id, std::string> keys;
  for (const Row& row : database_.queryBinary(
           "SELECT id, sort_key FROM imported_order WHERE id = ANY($1::integer[])", {orders}))
    keys.emplace(row.rawInteger(0), row.raw(1));
  return keys;
}

Id AlertStore::findRegressionLike(Id machine, const AlertRecord& alert) {
  const Rows rows = database_.query(
      R"(
      SELECT regression_id FROM alert JOIN regression ON regression.id = regression_id
      WHERE (good, bad, worse, kind = 'drift') = ($2, $3, $4, $5) AND machine_id <> $1
        AND alert.state IN ('confirmed', 'provisional')
        AND regression.state IN ('open', 'provisional') AND compiler IS NULL
      ORDER BY regression_id LIMIT 1)",
      {machine, alert.good, alert.bad, alert.worse, alert.kind == AlertKind::Drift});
  return rows.empty() ? 0 : rows[0].integer("regression_id");
}

bool AlertStore::isShared(Id regression, Id machine) {
  return !database_
              .query(R"(
                  SELECT FROM alert
                  WHERE regression_id = $1 AND machine_id <> $2 AND state <> 'withdrawn' LIMIT 1)",
                     {regression, machine})
              .empty();
}

Id AlertStore::addRegression() {
  return database_
      .query(R"(
          INSERT INTO regression (state, verdict, candidates, confidence, note, checked, announced)
          VALUES ('provisional', 'pending', '{}', 0, '', '', true) RETURNING id)")
      .at(0)
      .integer("id");
}

void AlertStore::save(Id machine, const std::vector<AlertRecord>& alerts) {
  if (alerts.empty())
    return;
  const Rows touched = database_.query(
      R"(
      WITH given AS (
        SELECT * FROM unnest($2::integer[], $3::integer[], $4::integer[], $5::smallint[],
                             $6::text[], $7::boolean[], $8::text[], $9::integer[], $10::integer[],
                             $11::integer[], $12::text[], $13::integer[], $14::float8[],
                             $15::float8[], $16::boolean[])
          AS given (id, regression_id, test_id, metric, kind, worse, state, good, bad, surely_good,
                    candidates, cured, before, after, noisy)
      ), stored AS (
        INSERT INTO alert OVERRIDING SYSTEM VALUE
        SELECT coalesce(nullif(id, 0), nextval('alert_id_seq')), regression_id, $1, test_id, metric,
               kind, worse, state, good, bad, surely_good, candidates::integer[], nullif(cured, 0),
               before, after, noisy
        FROM given
        ON CONFLICT (id) DO UPDATE
        SET (regression_id, kind, state, good, bad, surely_good, candidates, cured, before, after,
             noisy)
            = (excluded.regression_id, excluded.kind, excluded.state, excluded.good, excluded.bad,
               excluded.surely_good, excluded.candidates, excluded.cured, excluded.before,
               excluded.after, excluded.noisy)
      )
      SELECT regression_id FROM given
      UNION SELECT regression_id FROM alert WHERE id = ANY($2::integer[]))",
      {machine, column<Id>(alerts, &AlertRecord::id), column<Id>(alerts, &AlertRecord::regression),
       column<Id>(alerts, &AlertRecord::test), column<Id>(alerts, &AlertRecord::metric),
       column<std::string>(alerts, [](const AlertRecord& alert) { return nameOf(alert.kind); }),
       column<Id>(alerts, &AlertRecord::worse),
       column<std::string>(alerts, [](const AlertRecord& alert) { return nameOf(alert.state); }),
       column<Id>(alerts, &AlertRecord::good), column<Id>(alerts, &AlertRecord::bad),
       column<Id>(alerts, &AlertRecord::surelyGood),
       column<std::string>(alerts,
                           [](const AlertRecord& alert) { return arrayText(alert.candidates); }),
       column<Id>(alerts, &AlertRecord::cured), column<double>(alerts, &AlertRecord::before),
       column<double>(alerts, &AlertRecord::after), column<Id>(alerts, &AlertRecord::noisy)});
  std::vector<Id> regressions;
  for (const Row& row : touched)
    regressions.push_back(row.integer("regression_id"));
  refresh(regressions);
}

void AlertStore::refresh(const std::vector<Id>& regressions) {
  database_.query(R"(
      UPDATE regression
      SET (state, drift, improvement) = (
        SELECT CASE WHEN bool_or(state = 'confirmed') THEN 'open'
                    WHEN bool_or(state = 'provisional') THEN 'provisional'
                    WHEN bool_or(state = 'fixed') THEN 'fixed'
                    ELSE 'withdrawn'
               END,
               coalesce(bool_and(kind = 'drift'), drift),
               coalesce(NOT bool_or(worse), improvement)
        FROM alert WHERE regression_id = regression.id)
      WHERE id = ANY($1::integer[]) AND compiler IS NULL
        AND state NOT IN ('accepted', 'ignored', 'merged'))",
                  {regressions});
}

void AlertStore::moveAll(Id machine, Id into) {
  database_.query("UPDATE alert SET machine_id = $2 WHERE machine_id = $1", {machine, into});
}

void AlertStore::removeAll(Id machine) {
  std::vector<Id> regressions;
  for (const Row& row : database_.query(R"(
           WITH removed AS (DELETE FROM alert WHERE machine_id = $1 RETURNING regression_id)
           SELECT DISTINCT regression_id FROM removed)",
                                        {machine}))
    regressions.push_back(row.integer("regression_id"));
  refresh(regressions);
}

std::vector<Alert> AlertStore::ofRegression(Id regression) {
  std::vector<Alert> alerts;
  for (const Row& row : database_.query(R"(
           SELECT machine_id, suite.name AS suite, machine.name AS machine, test.name AS test,
                  metric.name AS metric, unit_abbreviation, kind, state, before, after, noisy,
                  (SELECT name FROM imported_order WHERE id = good) AS good,
                  (SELECT name FROM imported_order WHERE id = bad) AS bad,
                  (SELECT name FROM imported_order WHERE id = surely_good) AS surely_good,
                  (SELECT name FROM imported_order WHERE id = cured) AS cured,
                  ARRAY(SELECT name FROM imported_order WHERE id = ANY(candidates)
                        ORDER BY sort_key) AS candidates
           FROM alert JOIN imported_machine machine ON machine.id = machine_id
                JOIN imported_suite suite ON suite.id = machine.suite_id
                JOIN imported_test test ON test.id = test_id
                JOIN imported_metric metric
                  ON (metric.suite_id, metric.position) = (suite.id, alert.metric)
           WHERE regression_id = $1 ORDER BY machine.name, test.name, alert.metric, alert.id)",
                                        {regression}))
    alerts.push_back({row.integer("machine_id"), row.text("suite"), row.text("machine"),
                      row.text("test"), row.text("metric"), row.text("unit_abbreviation"),
                      kindOf(row), stateOf(row), row.text("good"), row.text("bad"),
                      row.texts("candidates"), row.text("surely_good"), row.text("cured"),
                      row.number("before").value_or(0), row.number("after").value_or(0),
                      row.boolean("noisy")});
  return alerts;
}

std::vector<SeriesRegression> AlertStore::ofSeries(Id machine, Id test, std::uint32_t metric) {
  std::vector<SeriesRegression> found;
  for (const Row& row : database_.query(R"(
           SELECT regression_id, kind, worse, alert.state, after, bad.name AS bad,
                  (SELECT name FROM imported_order WHERE id = good) AS good,
                  regression.state AS regression_state,
                  EXISTS (SELECT FROM triage WHERE regression_id = regression.id) AS triaged
           FROM alert JOIN regression ON regression.id = regression_id
                JOIN imported_order bad ON bad.id = alert.bad
           WHERE (machine_id, test_id, metric) = ($1::bigint, $2::bigint, $3::bigint)
             AND alert.state NOT IN ('machine', 'withdrawn') AND regression.state <> 'withdrawn'
           ORDER BY bad.sort_key, alert.id)",
                                        {machine, test, metric}))
    found.push_back({row.integer("regression_id"),
                     fmt::format("{}: {} between {} and {}",
                                 row.boolean("worse") ? "Regression" : "Improvement",
                                 row.text("kind"), row.text("good"), row.text("bad")),
                     lntState(row), row.text("bad"), row.number("after").value_or(0)});
  return found;
}

} // namespace nightjar
