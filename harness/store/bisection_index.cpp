#include "harness/store/bisection_index.h"

#include "harness/store/imported_rows.h"

#include <fmt/core.h>

#include <algorithm>

namespace nightjar {

std::vector<ListedBisection> BisectionIndex::select(std::string_view rest,
                                                    const std::vector<Parameter>& parameters) {
  const std::string statement = fmt::format(R"(
      SELECT id, coalesce((
               -- A search may have found its change to belong to another regression.
               SELECT found.id FROM change JOIN regression found ON found.id = change.regression_id
               WHERE finished AND bisection.regression_id IS NOT NULL
                     AND found.state NOT IN ('merged', 'withdrawn') AND change.bad <> bisection.good
                     AND (found.compiler, change.job, change.test, change.metric)
                         = (bisection.compiler, bisection.job, bisection.test, bisection.metric)
                     AND change.bad IN (SELECT revision FROM probe WHERE bisection_id = bisection.id)
               ORDER BY found.id <> bisection.regression_id, found.id LIMIT 1), regression_id),
             compiler, job, test, metric, good, bad, finished,
             id IN (SELECT id FROM presence WHERE kind = 'bisection') AS running, probing, started,
             (SELECT count(*) FROM probe WHERE bisection_id = bisection.id)
      FROM bisection {})",
                                            rest);
  std::vector<ListedBisection> found;
  for (const Row& row : database_.queryBinary(statement.c_str(), parameters)) {
    const auto text = [&](int column) { return std::string(row.raw(column)); };
    const bool running = row.rawInteger(9) != 0;
    found.push_back({row.rawInteger(0), row.rawInteger(1), text(2), text(3), text(4), text(5),
                     text(6), text(7), row.rawInteger(8) != 0, running, running ? text(10) : "",
                     timestampOf(row, 11), static_cast<std::size_t>(row.rawInteger(12))});
  }
  return found;
}

std::optional<ListedBisection> BisectionIndex::find(Id bisection) {
  const std::vector<ListedBisection> found = select("WHERE id = $1::bigint", {bisection});
  return found.empty() ? std::nullopt : std::optional(found[0]);
}

std::vector<ListedBisection> BisectionIndex::newest(std::size_t limit) {
  return select("ORDER BY running DESC, id DESC LIMIT $1", {limit});
}

std::vector<ListedBisection> BisectionIndex::ofRegression(Id regression, std::size_t limit) {
  std::vector<ListedBisection> found = select(R"(
      WHERE (regression_id = $1
             AND (NOT finished OR (job, test, metric) IN (SELECT job, test, metric FROM change
                                                          WHERE regression_id = $1)))
            OR id IN (
        SELECT other.id FROM change JOIN regression ON regression.id = change.regression_id
             JOIN bisection other ON (other.compiler, other.job, other.test, other.metric)
                                     = (regression.compiler, change.job, change.test, change.metric)
        WHERE regression.id = $1 AND change.bad <> other.good AND other.finished
              AND EXISTS (SELECT FROM probe WHERE bisection_id = other.id AND revision = change.bad))
      ORDER BY running DESC, id DESC LIMIT $2)",
                                              {regression, limit});
  std::ranges::sort(found, {}, &ListedBisection::id);
  return found;
}

Strings BisectionIndex::line(Id bisection) {
  const Rows rows = database_.query("SELECT line FROM bisection WHERE id = $1", {bisection});
  return rows.empty() ? Strings() : rows[0].texts("line");
}

ListedVerdict BisectionIndex::verdict(Id bisection) {
  const Rows rows =
      database_.query("SELECT culprits, report FROM bisection WHERE id = $1", {bisection});
  return rows.empty() ? ListedVerdict()
                      : ListedVerdict{rows[0].texts("culprits"), rows[0].text("report")};
}

std::vector<ListedProbe> BisectionIndex::probes(Id bisection) {
  std::vector<ListedProbe> found;
  for (const Row& row : database_.queryBinary(R"(
           SELECT revision, outcome, coalesce(value, 'NaN'), kind, seconds, trusted, taken,
                  right(log, 16384)
           FROM probe WHERE bisection_id = $1 ORDER BY id)",
                                              {bisection}))
    found.push_back({std::string(row.raw(0)), std::string(row.raw(1)), numberOf(row, 2),
                     std::string(row.raw(3)), numberOf(row, 4), row.rawInteger(5) != 0,
                     timestampOf(row, 6), std::string(row.raw(7))});
  return found;
}

} // namespace nightjar
