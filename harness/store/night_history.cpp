#include "harness/store/night_history.h"

#include <algorithm>

namespace nightjar {

Strings recentRevisions(Connection& database, std::int64_t job, std::size_t count) {
  Strings revisions;
  for (const Row& row : database.query(R"(
           SELECT name FROM revision
           WHERE id IN (SELECT revision_id FROM run
                        WHERE job_id = $1 AND purpose IN ('nightly', 'run', 'compare'))
           ORDER BY position DESC LIMIT $2)",
                                       {job, count}))
    revisions.push_back(row.text("name"));
  std::ranges::reverse(revisions);
  return revisions;
}

std::vector<NightSeries> nightHistory(Connection& database, std::int64_t job,
                                      const Strings& revisions,
                                      const std::map<std::string, std::string>& contexts) {
  Strings tests;
  Strings hashes;
  for (const auto& [test, context] : contexts) {
    tests.push_back(test);
    hashes.push_back(context);
  }
  // Of each revision the first measurement. Later ones were taken because something looked wrong.
  std::vector<NightSeries> found;
  for (const Row& row : database.query(R"(
           SELECT DISTINCT ON (result.test, metric, position, revision.id)
                  result.test, metric, method, revision.name, samples, compiler_hash,
                  executable_hash
           FROM run JOIN revision ON revision.id = revision_id
                JOIN result ON result.run_id = run.id
                JOIN unnest($3::text[], $4::text[]) AS wanted (test, context) USING (test, context)
                JOIN sample ON sample.run_id = run.id
                JOIN series ON (series.id, series.test) = (series_id, result.test)
           WHERE run.job_id = $1 AND revision.name = ANY($2::text[]) AND status = 'pass'
             AND cardinality(samples) > 0
           ORDER BY result.test, metric, position DESC, revision.id, run.id)",
                                       {job, revisions, tests, hashes})) {
    if (found.empty() || found.back().test != row.text("test") ||
        found.back().metric != row.text("metric"))
      found.push_back({row.text("test"), row.text("metric"), row.text("method")});
    if (found.back().method != row.text("method"))
      continue;
    NightPoint point{row.text("name"), {}, row.text("compiler_hash"), row.text("executable_hash")};
    for (const std::string& sample : row.texts("samples"))
      point.samples.push_back(parseNumber(sample).value());
    found.back().points.push_back(std::move(point));
  }
  for (NightSeries& series : found)
    std::ranges::reverse(series.points);
  return found;
}

} // namespace nightjar
