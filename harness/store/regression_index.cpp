#include "harness/store/regression_index.h"

#include "harness/store/imported_rows.h"

#include <fmt/core.h>

#include <cmath>

namespace nightjar {
namespace {

/// The size of a change as a distance of logarithms, which cannot overflow.
constexpr std::string_view size =
    "abs(ln(greatest(abs(after), 1e-300)) - ln(greatest(abs(before), 1e-300)))";

/// The alerts of `regression` that count, as in RegressionStore.
constexpr std::string_view countedAlerts = R"((
    SELECT * FROM (
      SELECT *, min(standing) OVER () AS best FROM alert, LATERAL (
        SELECT greatest(2, array_position('{confirmed,provisional,fixed,machine,withdrawn}', state))
               AS standing) ranked
      WHERE regression_id = regression.id) every
    WHERE standing = best))";

/// Pairs of a regression and the source that shows it.
constexpr std::string_view showings = R"((
    SELECT regression_id, 'n' || job.id AS source
    FROM change JOIN regression ON regression.id = regression_id
         JOIN job ON (job.name, job.compiler, job.target)
                     = (change.job, regression.compiler, change.target)
    UNION
    SELECT regression_id, machine_id::text
    FROM (SELECT DISTINCT regression_id, machine_id FROM alert
          WHERE state IN ('confirmed', 'provisional') OR NOT $1) standing))";

std::vector<Id> idsOf(const Rows& rows) {
  std::vector<Id> ids;
  ids.reserve(rows.size());
  for (const Row& row : rows)
    ids.push_back(row.rawInteger(0));
  return ids;
}

} // namespace

std::vector<Id> RegressionIndex::ids(Shelf shelf, std::optional<Reference> source) {
  const bool open = shelf == Shelf::Open;
  const std::string shown =
      source
          ? fmt::format("id IN (SELECT regression_id FROM {} showing WHERE source = $2)", showings)
          : "$1::boolean IS NOT NULL AND $2 = ''";
  const std::string statement =
      open ? fmt::format(R"(
          SELECT id FROM regression LEFT JOIN (
            SELECT regression_id, max(CASE WHEN failure THEN 1e9 ELSE {} END) AS size
            FROM (SELECT regression_id, metric = 'status' AS failure, before, after FROM change
                  UNION ALL
                  SELECT regression_id, kind = 'failure', before, after FROM alert
                  WHERE state IN ('confirmed', 'provisional') AND worse) every
            GROUP BY regression_id) worst ON regression_id = id
          WHERE state IN ('open', 'provisional') AND NOT improvement AND {}
          ORDER BY state <> 'open', size DESC NULLS LAST, id DESC)",
                         size, shown)
           : fmt::format("SELECT id FROM regression WHERE {} AND {} ORDER BY id DESC",
                         shelf == Shelf::Improvements ? "improvement AND state <> 'withdrawn'"
                         : shelf == Shelf::All
                             ? "NOT improvement"
                             : "NOT improvement AND state NOT IN ('open', 'provisional')",
                         shown);
  return idsOf(database_.queryBinary(statement.c_str(), {open, source ? source->text() : ""}));
}

std::vector<Id> RegressionIndex::recentlyFixed(std::size_t limit) {
  return idsOf(database_.queryBinary(R"(
      SELECT regression_id FROM (
        SELECT regression_id, date FROM cure
        UNION ALL
        SELECT regression_id, finished
        FROM alert JOIN imported_run run ON (run.machine_id, order_id) = (alert.machine_id, cured)
        WHERE cured IS NOT NULL) cured
      JOIN regression ON regression.id = regression_id
      WHERE state = 'fixed' AND NOT improvement AND date > now() - interval '7 days'
      GROUP BY regression_id ORDER BY max(date) DESC LIMIT $1)",
                                     {limit}));
}

std::vector<Id> RegressionIndex::search(const std::string& text, std::size_t limit) {
  const Strings words = wordPatterns(text);
  if (words.empty())
    return {};
  return idsOf(database_.queryBinary(R"(
      SELECT id FROM regression
      WHERE id::text = ltrim($1, '#') OR (state NOT IN ('merged', 'withdrawn') AND NOT improvement AND (
        id IN (SELECT regression_id FROM change WHERE test ILIKE ALL ($2::text[]))
        OR id IN (SELECT regression_id FROM alert
                  WHERE test_id IN (SELECT id FROM imported_test WHERE name ILIKE ALL ($2::text[]))
                        OR bad IN (SELECT id FROM imported_order
                                   WHERE name = $1 OR (length($1) >= 6 AND starts_with(name, $1))))
        OR (length($1) >= 4 AND EXISTS (SELECT FROM unnest(candidates) AS candidate
                                        WHERE starts_with(candidate, lower($1))))
        OR (verdict = 'culprit' AND EXISTS (
              SELECT FROM revision WHERE (compiler, name) = (regression.compiler, candidates[1])
                                         AND subject ILIKE ALL ($2::text[])))))
      ORDER BY id::text <> ltrim($1, '#'), state <> 'open', id DESC LIMIT $3)",
                                     {text, words, limit}));
}

std::map<std::string, OpenCount> RegressionIndex::openBySource() {
  static const std::string statement = fmt::format(R"(
      SELECT source, count(*), count(*) FILTER (WHERE state = 'provisional')
      FROM {} showing JOIN regression ON id = regression_id
      WHERE state IN ('open', 'provisional') AND NOT improvement GROUP BY source)",
                                                   showings);
  std::map<std::string, OpenCount> counts;
  for (const Row& row : database_.queryBinary(statement.c_str(), {true}))
    counts.emplace(row.raw(0), OpenCount{static_cast<std::size_t>(row.rawInteger(1)),
                                         static_cast<std::size_t>(row.rawInteger(2))});
  return counts;
}

std::multimap<Id, ListedChange> RegressionIndex::changesOf(const std::vector<Id>& regressions,
                                                           std::size_t offset, std::size_t limit) {
  static const std::string statement = fmt::format(R"(
      SELECT regression.id, nightly, named.*
      FROM unnest($1::integer[]) AS wanted,
      LATERAL (SELECT id, compiler FROM regression WHERE id = wanted OFFSET 0) regression,
      LATERAL (
        SELECT *, row_number() OVER (ORDER BY failure DESC, size DESC, nightly DESC, id) AS place
        FROM (SELECT id, true AS nightly, metric = 'status' AS failure, {0} AS size
              FROM change WHERE regression_id = regression.id
              UNION ALL
              SELECT id, false, kind = 'failure', {0} FROM {1} counted) every
        ORDER BY place OFFSET $2 LIMIT $3) chosen,
      LATERAL (
        SELECT job.id, change.job, test, metric, '', before, after,
               CASE WHEN failure THEN status_before END, CASE WHEN failure THEN status_after END,
               good, bad,
               (SELECT min(run.id) FROM revision JOIN run ON revision.id = revision_id
                WHERE (compiler, name) = (job.compiler, good) AND job_id = job.id),
               (SELECT min(run.id) FROM revision JOIN run ON revision.id = revision_id
                WHERE (compiler, name) = (job.compiler, bad) AND job_id = job.id),
               noisy, detail
        FROM change LEFT JOIN job ON (job.name, job.compiler, job.target)
                                     = (change.job, regression.compiler, change.target)
        WHERE nightly AND change.id = chosen.id
        UNION ALL
        SELECT machine.id, machine.name,
               (SELECT name COLLATE "default" FROM imported_test WHERE id = test_id), metric.name,
               unit, before, after,
               CASE WHEN failure THEN CASE WHEN worse THEN 'pass' ELSE 'fail' END END,
               CASE WHEN failure THEN CASE WHEN worse THEN 'fail' ELSE 'pass' END END,
               (SELECT name FROM imported_order WHERE id = good),
               (SELECT name FROM imported_order WHERE id = bad),
               (SELECT max(id + 0) FROM imported_run WHERE order_id = good
                                                           AND machine_id + 0 = machine.id),
               (SELECT max(id + 0) FROM imported_run WHERE order_id = bad
                                                           AND machine_id + 0 = machine.id),
               noisy, ''
        FROM alert JOIN imported_machine machine ON machine.id = machine_id
             JOIN imported_metric metric
               ON (metric.suite_id, metric.position) = (machine.suite_id, alert.metric)
        WHERE NOT nightly AND alert.id = chosen.id
        OFFSET 0) named
      ORDER BY place)",
                                                   size, countedAlerts);
  std::multimap<Id, ListedChange> found;
  for (const Row& row : database_.queryBinary(statement.c_str(), {regressions, offset, limit})) {
    const auto text = [&](int column) { return std::string(row.raw(column)); };
    const Reference source{row.rawInteger(1) != 0 ? Origin::Nightly : Origin::Imported,
                           row.rawInteger(2)};
    found.emplace(row.rawInteger(0),
                  ListedChange{source.id == 0 ? std::nullopt : std::optional(source), text(3),
                               text(4), text(5), text(6), numberOf(row, 7), numberOf(row, 8),
                               text(9), text(10), text(11), text(12), row.rawInteger(13),
                               row.rawInteger(14), row.rawInteger(15) != 0, text(16)});
  }
  return found;
}

std::vector<ListedChange> RegressionIndex::changes(Id regression, std::size_t offset,
                                                   std::size_t limit) {
  std::vector<ListedChange> found;
  for (auto& [id, change] : changesOf({regression}, offset, limit))
    found.push_back(std::move(change));
  return found;
}

std::vector<ListedRegression> RegressionIndex::list(const std::vector<Id>& ids) {
  static const std::string statement = fmt::format(R"(
      SELECT regression.id, compiler, state, verdict, drift, improvement,
             EXISTS (SELECT FROM triage WHERE regression_id = regression.id
                                              AND action = 'acknowledge'),
             regression.id IN (SELECT regression_id FROM bisection
                               WHERE id IN (SELECT id FROM presence WHERE kind = 'bisection')
                               UNION
                               SELECT regression_id FROM work_request
                               WHERE action = 'bisect'
                                     AND id IN (SELECT id FROM presence WHERE kind = 'request')),
             found, CASE WHEN verdict = 'culprit' THEN candidates[1] END,
             CASE WHEN compiler IS NULL THEN alerts.orders ELSE cardinality(candidates) END,
             changes.count + alerts.count, array_to_string(changes.jobs || alerts.machines, E'\x1F'),
             length(patch) > 0, verified, recommended
      FROM unnest($1::bigint[]) WITH ORDINALITY AS wanted (id, place),
      LATERAL (SELECT * FROM regression WHERE id = wanted.id OFFSET 0) regression
      LEFT JOIN revert ON regression_id = regression.id,
      LATERAL (SELECT count(*), array_agg(DISTINCT job) AS jobs
               FROM change WHERE regression_id = regression.id) changes,
      LATERAL (
        WITH counted AS {}
        SELECT (SELECT count(*) FROM counted),
               ARRAY(SELECT name FROM imported_machine
                     WHERE id IN (SELECT machine_id FROM counted) ORDER BY name) AS machines,
               -- The orders that every alert allows, or if there are none, those that any does.
               (SELECT coalesce(nullif(count(*) FILTER (WHERE votes = (SELECT count(*) FROM counted)),
                                       0), count(*))
                FROM (SELECT count(*) AS votes FROM counted, unnest(counted.candidates) AS candidate
                      GROUP BY candidate) voted) AS orders) alerts
      ORDER BY place)",
                                                   countedAlerts);
  std::vector<ListedRegression> listed;
  if (ids.empty())
    return listed;
  std::vector<Id> existing;
  for (const Row& row : database_.queryBinary(statement.c_str(), {ids})) {
    const auto text = [&](int column) { return std::string(row.raw(column)); };
    const auto truth = [&](int column) { return row.rawInteger(column) != 0; };
    existing.push_back(row.rawInteger(0));
    listed.push_back({row.rawInteger(0), text(1), text(2), text(3), truth(4), truth(5), truth(6),
                      truth(7), timestampOf(row, 8), text(9),
                      static_cast<std::size_t>(row.rawInteger(10)),
                      static_cast<std::size_t>(row.rawInteger(11)), std::nullopt,
                      split(row.raw(12), '\x1F'), truth(13), truth(14), truth(15)});
  }
  const std::multimap<Id, ListedChange> worst = changesOf(existing, 0, 1);
  for (ListedRegression& regression : listed)
    if (const auto found = worst.find(regression.id); found != worst.end())
      regression.worst = found->second;
  return listed;
}

std::vector<Mark> RegressionIndex::marks(Reference source, const std::string& test,
                                         const std::string& metric) {
  constexpr const char* ofJob = R"(
      SELECT regression_id, bad, before, after, metric = 'status'
      FROM change JOIN regression ON regression.id = regression_id
           JOIN job ON (job.name, job.compiler, job.target)
                       = (change.job, regression.compiler, change.target)
      WHERE job.id = $1 AND test = $2 AND metric IN ($3, 'status')
            AND state NOT IN ('merged', 'withdrawn'))";
  constexpr const char* ofMachine = R"(
      SELECT regression_id, (SELECT name FROM imported_order WHERE id = bad), before, after,
             kind = 'failure'
      FROM imported_machine machine
           JOIN imported_test test USING (suite_id) JOIN imported_metric metric USING (suite_id)
           JOIN alert ON (machine_id, test_id, alert.metric) = (machine.id, test.id, position)
      WHERE machine.id = $1 AND test.name = $2 AND (metric.name = $3 OR kind = 'failure')
            AND state <> 'withdrawn')";
  std::vector<Mark> found;
  for (const Row& row : database_.queryBinary(source.origin == Origin::Nightly ? ofJob : ofMachine,
                                              {source.id, test, metric}))
    found.push_back({row.rawInteger(0), std::string(row.raw(1)),
                     row.rawInteger(4) != 0
                         ? NAN
                         : (numberOf(row, 3) - numberOf(row, 2)) / std::abs(numberOf(row, 2))});
  return found;
}

} // namespace nightjar
