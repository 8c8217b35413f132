#include "harness/store/failed_builds.h"

namespace nightjar {

void removeFailedBuilds(Connection& database, const std::string& compiler,
                        const std::string& revision) {
  database.query(R"(
      WITH removed AS (
        DELETE FROM result USING run, revision
        WHERE run.id = result.run_id AND revision.id = run.revision_id
              AND (revision.compiler, revision.name) = ($1, $2) AND result.status = 'unbuildable'
        RETURNING result.run_id)
      DELETE FROM run WHERE id IN (SELECT run_id FROM removed))",
                 {compiler, revision});
}

} // namespace nightjar
