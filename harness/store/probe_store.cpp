#include "harness/store/probe_store.h"

namespace nightjar {

std::int64_t ProbeStore::open(const BisectionRecord& bisection) {
  Rows rows = database_.query(R"(
      UPDATE bisection SET good = $2, bad = $3, culprits = '{}', report = ''
      WHERE key = $1 AND NOT finished AND started > now() - interval '7 days' RETURNING id)",
                              {bisection.key, bisection.good, bisection.bad});
  if (rows.empty())
    rows = database_.query(R"(
        INSERT INTO bisection (key, compiler, regression_id, job, test, metric, good, bad)
        VALUES ($1, $2, nullif($3, 0), $4, $5, $6, $7, $8) RETURNING id)",
                           {bisection.key, bisection.compiler, bisection.regression, bisection.job,
                            bisection.test, bisection.metric, bisection.good, bisection.bad});
  return rows[0].integer("id");
}

void ProbeStore::setLine(std::int64_t bisection, const Strings& line) {
  database_.query("UPDATE bisection SET line = $2 WHERE id = $1 AND NOT line @> ARRAY[good, bad]",
                  {bisection, line});
}

void ProbeStore::setProbing(std::int64_t bisection, const std::string& revision) {
  database_.query("UPDATE bisection SET probing = $2 WHERE id = $1", {bisection, revision});
}

void ProbeStore::finish(std::int64_t bisection) {
  database_.query("UPDATE bisection SET finished = true WHERE id = $1", {bisection});
}

void ProbeStore::setVerdict(std::int64_t bisection, const Strings& culprits,
                            const std::string& report) {
  database_.query("UPDATE bisection SET culprits = $2, report = $3 WHERE id = $1",
                  {bisection, culprits, report});
}

void ProbeStore::add(std::int64_t bisection, const ProbeRecord& probe) {
  database_.query(R"(
      WITH ended AS (UPDATE bisection SET probing = '' WHERE id = $1)
      INSERT INTO probe
             (bisection_id, revision, outcome, value, signature, kind, identity, log, seconds)
      VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9))",
                  {bisection, probe.revision, probe.outcome(), probe.value, probe.signature,
                   probe.kind, probe.identity, probe.log, probe.seconds});
}

void ProbeStore::distrust(std::int64_t bisection, const std::string& revision) {
  database_.query(
      "UPDATE probe SET trusted = false WHERE bisection_id = $1 AND $2 IN ('', revision)",
      {bisection, revision});
}

std::vector<BisectionRecord> ProbeStore::select(std::int64_t bisection, std::int64_t regression) {
  std::vector<BisectionRecord> found;
  for (const Row& row : database_.query(R"(
           SELECT *, coalesce(regression_id, 0) AS regression,
                  (SELECT count(*) FROM probe WHERE bisection_id = bisection.id) AS probes
           FROM bisection WHERE $1::bigint IN (0, id) AND $2::bigint IN (0, regression_id)
           ORDER BY id)",
                                        {bisection, regression}))
    found.push_back({row.integer("id"), row.text("key"), row.text("compiler"),
                     row.integer("regression"), row.text("job"), row.text("test"),
                     row.text("metric"), row.text("good"), row.text("bad"), row.boolean("finished"),
                     row.integer("probes")});
  return found;
}

std::vector<BisectionRecord> ProbeStore::list(std::int64_t regression) {
  return select(0, regression);
}

std::optional<BisectionRecord> ProbeStore::find(std::int64_t bisection) {
  const std::vector<BisectionRecord> found = select(bisection, 0);
  return found.empty() ? std::nullopt : std::optional(found[0]);
}

std::vector<ProbeRecord> ProbeStore::probes(std::int64_t bisection) {
  std::vector<ProbeRecord> found;
  for (const Row& row :
       database_.query("SELECT * FROM probe WHERE bisection_id = $1 ORDER BY id", {bisection}))
    found.push_back({row.text("revision"), row.text("outcome") != "unbuildable",
                     row.number("value"), row.text("signature"), row.text("kind"),
                     row.text("identity"), row.text("log"), row.number("seconds").value(),
                     row.boolean("trusted")});
  return found;
}

Strings ProbeStore::recentRevisions(const std::string& compiler) {
  Strings revisions;
  for (const Row& row : database_.query(R"(
           SELECT DISTINCT revision FROM bisection JOIN probe ON bisection.id = bisection_id
           WHERE compiler = $1 AND started > now() - interval '7 days')",
                                        {compiler}))
    revisions.push_back(row.text("revision"));
  return revisions;
}

} // namespace nightjar
