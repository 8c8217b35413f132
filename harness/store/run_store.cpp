#include "harness/store/run_store.h"

namespace nightjar {
namespace {

/// Looks a row up, and inserts it only if it is missing, which wastes no identity values.
std::int64_t findOrAdd(Connection& database, const char* select, const char* insert,
                       const std::vector<Parameter>& key) {
  Rows rows = database.query(select, key);
  if (rows.empty()) {
    database.query(insert, key);
    rows = database.query(select, key);
  }
  return rows.at(0).integer("id");
}

} // namespace

int RunStore::epoch(const std::string& compiler) {
  return static_cast<int>(findOrAdd(database_, "SELECT epoch AS id FROM compiler WHERE name = $1",
                                    "INSERT INTO compiler VALUES ($1) ON CONFLICT DO NOTHING",
                                    {compiler}));
}

void RunStore::beginEpoch(const std::string& compiler) {
  database_.query("UPDATE compiler SET epoch = epoch + 1 WHERE name = $1", {compiler});
}

std::int64_t RunStore::jobId(const Job& job) {
  epoch(job.compiler);
  return findOrAdd(database_, "SELECT id FROM job WHERE (name, compiler, target) = ($1, $2, $3)",
                   "INSERT INTO job (name, compiler, target) VALUES ($1, $2, $3) "
                   "ON CONFLICT DO NOTHING",
                   {job.name, job.compiler, job.target.name});
}

std::int64_t RunStore::machineId() {
  if (machineId_ == 0)
    machineId_ =
        findOrAdd(database_, "SELECT id FROM machine WHERE (name, description) = ($1, $2)",
                  "INSERT INTO machine (name, description) VALUES ($1, $2) ON CONFLICT DO NOTHING",
                  {machine_.name, machine_.description});
  return machineId_;
}

void RunStore::addRevision(const std::string& compiler, const Revision& revision) {
  epoch(compiler);
  database_.query(
      R"(
      INSERT INTO revision (compiler, name, position, author, date, subject)
      VALUES ($1, $2, $3, $4, to_timestamp(least($5::float8, 1e11)), $6)
      ON CONFLICT (compiler, name) DO UPDATE
      SET position = excluded.position, date = excluded.date, subject = excluded.subject)",
      {compiler, revision.id, revision.order, revision.author, revision.date, revision.subject});
}

std::optional<Revision> RunStore::findRevision(const std::string& compiler, const std::string& id) {
  const Rows rows = database_.query(R"(
      SELECT position, author, extract(epoch FROM date)::bigint AS date, subject
      FROM revision WHERE (compiler, name) = ($1, $2))",
                                    {compiler, id});
  if (rows.empty())
    return std::nullopt;
  const Row& row = rows[0];
  return Revision{id, row.integer("position"), row.text("author"), row.integer("date"),
                  row.text("subject")};
}

void RunStore::addRun(const Run& run) {
  const std::int64_t job = jobId(run.job);
  const std::int64_t machine = machineId();
  Transaction transaction(database_);
  const Rows added =
      database_.query(R"(
      INSERT INTO run (job_id, revision_id, machine_id, purpose, flags)
      SELECT $1, id, $2, $3, $4 FROM revision WHERE (compiler, name) = ($5, $6) RETURNING id)",
                      {job, machine, run.purpose, run.job.flags, run.job.compiler, run.revision});
  for (const KnownCount& count : run.counts)
    addCount(count);
  for (const auto& [test, result] : run.results)
    addResult(added.at(0).integer("id"), job, result);
  transaction.commit();
}

void RunStore::addCount(const KnownCount& known) {
  const std::vector<Parameter> values = {known.key, known.count.instructions, known.outputHash,
                                         known.reusable};
  if (database_
          .query("INSERT INTO instruction_count VALUES ($1, $2, $3, $4) "
                 "ON CONFLICT DO NOTHING RETURNING 1",
                 values)
          .empty()) {
    database_.query(R"(
        UPDATE instruction_count
        SET reusable = reusable AND $4 AND output_hash = $3
                       AND abs(instructions - $2) <= instructions / 10000
        WHERE key = $1)",
                    values);
    return;
  }
  Strings names;
  Strings counts;
  for (const auto& [name, instructions] : known.count.functions) {
    names.push_back(name);
    counts.push_back(std::to_string(instructions));
  }
  database_.query("INSERT INTO function_count SELECT $1, * FROM unnest($2::text[], $3::bigint[])",
                  {known.key, names, counts});
}

void RunStore::addResult(std::int64_t run, std::int64_t job, const Result& result) {
  database_.query(
      "INSERT INTO result VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, nullif($11, ''))",
      {run, result.test, nameOf(result.status), result.detail, result.context, result.aspects,
       result.cleanBuild, result.compilerHash, result.executableHash, result.outputHash,
       result.countKey});
  int position = 0;
  for (const FileResult& file : result.files)
    database_.query("INSERT INTO file_result VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)",
                    {run, result.test, position++, file.source, file.objectHash, file.seconds,
                     file.peakBytes, file.instructions, file.textBytes});
  for (const auto& [name, samples] : result.metrics) {
    const std::int64_t series =
        findOrAdd(database_,
                  "SELECT id FROM series "
                  "WHERE (job_id, machine_id, test, metric, method) = ($1, $2, $3, $4, $5)",
                  "INSERT INTO series (job_id, machine_id, test, metric, method) "
                  "VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING",
                  {job, machineId(), result.test, name, samples.method});
    database_.query("INSERT INTO sample VALUES ($1, $2, $3)", {run, series, samples.values});
  }
}

Results RunStore::findResults(const Job& job, const std::string& revision,
                              const std::map<std::string, std::string>& contexts, Aspects aspects) {
  Strings tests;
  Strings hashes;
  for (const auto& [test, context] : contexts) {
    tests.push_back(test);
    hashes.push_back(context);
  }
  Results results;
  for (const Row& row :
       database_.query(R"(
           SELECT DISTINCT ON (test) result.*
           FROM run JOIN revision ON revision.id = revision_id JOIN result ON run.id = run_id
                JOIN unnest($4::text[], $5::text[]) AS wanted (test, context) USING (test, context)
           WHERE job_id = $1 AND (compiler, revision.name) = ($2, $3) AND aspects & $6 = $6
           ORDER BY test, run_id DESC)",
                       {jobId(job), job.compiler, revision, tests, hashes, aspects})) {
    Result result{.test = row.text("test"),
                  .status = statusNamed(row.text("status")),
                  .detail = row.text("detail"),
                  .compilerHash = row.text("compiler_hash"),
                  .executableHash = row.text("executable_hash"),
                  .outputHash = row.text("output_hash"),
                  .countKey = row.text("count_key"),
                  .context = row.text("context"),
                  .aspects = static_cast<Aspects>(row.integer("aspects")),
                  .cleanBuild = row.boolean("clean_build")};
    loadDetails(row.integer("run_id"), result);
    results.emplace(row.text("test"), std::move(result));
  }
  return results;
}

void RunStore::loadDetails(std::int64_t run, Result& result) {
  for (const Row& row : database_.query(R"(
           SELECT metric, method, samples FROM sample JOIN series ON series.id = series_id
           WHERE run_id = $1 AND test = $2)",
                                        {run, result.test})) {
    Samples& samples = result.metrics[row.text("metric")];
    samples.method = row.text("method");
    for (const std::string& value : row.texts("samples"))
      samples.values.push_back(parseNumber(value).value());
  }
  for (const Row& row : database_.query(
           "SELECT * FROM file_result WHERE (run_id, test) = ($1, $2) ORDER BY position",
           {run, result.test}))
    result.files.push_back({row.text("source"), row.text("object_hash"), row.number("seconds"),
                            row.number("peak_bytes"), row.number("instructions"),
                            row.number("text_bytes")});
}

Strings RunStore::revisionsRunByHand(const std::string& compiler) {
  Strings names;
  for (const Row& row : database_.query(R"(
           SELECT DISTINCT name, position FROM run JOIN revision ON revision.id = revision_id
           WHERE compiler = $1 AND purpose = 'run' ORDER BY position DESC)",
                                        {compiler}))
    names.push_back(row.text("name"));
  return names;
}

std::optional<KnownCount> RunStore::findCount(const std::string& key) {
  const Rows rows =
      database_.query("SELECT * FROM instruction_count WHERE key = $1 AND reusable", {key});
  if (rows.empty())
    return std::nullopt;
  return KnownCount{.key = key,
                    .count = {static_cast<std::uint64_t>(rows[0].integer("instructions"))},
                    .outputHash = rows[0].text("output_hash")};
}

std::map<std::string, std::uint64_t> RunStore::functionCounts(const std::string& key) {
  std::map<std::string, std::uint64_t> counts;
  for (const Row& row : database_.query("SELECT * FROM function_count WHERE key = $1", {key}))
    counts[row.text("function")] += row.integer("instructions");
  return counts;
}

} // namespace nightjar
