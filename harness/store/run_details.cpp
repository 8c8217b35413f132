#include "harness/store/run_details.h"

#include "harness/store/imported_rows.h"
#include "harness/store/imported_store.h"

#include <algorithm>

namespace nightjar {

Rows RunDetails::select(const char* statement, std::vector<Parameter> more) {
  if (source_.origin == Origin::Imported)
    return {};
  more.insert(more.begin(), {source_.id, run_.orderId, run_.descriptionId});
  const std::string whole = std::string(R"(
      WITH part AS (SELECT * FROM run WHERE (job_id, revision_id, machine_id) = ($1, $2, $3)
                                            AND purpose <> 'revert'))") +
                            statement;
  return database_.query(whole.c_str(), more);
}

std::map<std::string, Failure> RunDetails::failures() {
  std::map<std::string, Failure> found;
  for (const Row& row : select(R"(
           SELECT test, status, detail FROM part JOIN result ON part.id = run_id
           WHERE status <> 'pass' ORDER BY run_id DESC)"))
    found.try_emplace(row.text("test"), Failure{row.text("status"), row.text("detail")});
  return found;
}

std::vector<FileResult> RunDetails::files(const std::string& test) {
  std::vector<FileResult> files;
  std::map<std::pair<std::int64_t, std::string>, std::size_t> places;
  for (const Row& row : select(R"(
           SELECT file_result.* FROM part JOIN file_result ON part.id = run_id
           WHERE test = $4 ORDER BY run_id DESC, position)",
                               {test})) {
    const auto [place, added] =
        places.try_emplace({row.integer("position"), row.text("source")}, files.size());
    if (added)
      files.push_back({row.text("source"), row.text("object_hash")});
    FileResult& file = files[place->second];
    for (const auto& [amount, column] :
         {std::pair(&file.seconds, "seconds"), std::pair(&file.peakBytes, "peak_bytes"),
          std::pair(&file.instructions, "instructions"), std::pair(&file.textBytes, "text_bytes")})
      if (!*amount)
        *amount = row.number(column);
  }
  return files;
}

std::map<std::string, double> RunDetails::functions(const std::string& test) {
  std::map<std::string, double> counts;
  for (const Row& row : select(R"(
           SELECT function, instructions FROM function_count
           WHERE key = (SELECT count_key FROM part JOIN result ON part.id = run_id
                        WHERE test = $4 AND count_key IS NOT NULL ORDER BY run_id DESC LIMIT 1))",
                               {test}))
    counts[row.text("function")] += static_cast<double>(row.integer("instructions"));
  return counts;
}

Keys RunDetails::facts() {
  Keys facts = readDescription(database_, {source_.origin, run_.descriptionId});
  if (source_.origin == Origin::Imported) {
    if (std::optional<ImportedRun> run = ImportedStore(database_).findRun(run_.id))
      for (const auto& [key, value] : run->keys)
        facts[facts.contains(key) ? "run " + key : key] = value;
    return facts;
  }
  facts = {{"machine", facts["name"]}, {"hardware", facts["description"]}};
  Strings purposes;
  for (const Row& row : select("SELECT purpose, flags FROM part ORDER BY id")) {
    facts["flags"] = jsonString(shellJoin(row.texts("flags")));
    if (!contains(purposes, row.text("purpose")))
      purposes.push_back(row.text("purpose"));
  }
  facts["measured for"] = jsonString(join(purposes, ", "));
  for (const Row& row : select(R"(
           SELECT metric, string_agg(DISTINCT method, '; ') AS methods FROM series
           WHERE id IN (SELECT series_id FROM part JOIN sample ON part.id = run_id)
                 AND job_id = $1 AND method <> ''
           GROUP BY metric)"))
    facts["method of " + row.text("metric")] = jsonString(row.text("methods"));
  return facts;
}

std::string lastMachineOf(Connection& database, Id job) {
  const Rows rows = database.queryBinary(R"(
      SELECT name FROM machine
      WHERE id = (SELECT machine_id FROM run WHERE job_id = $1 ORDER BY revision_id DESC LIMIT 1))",
                                         {job});
  return rows.empty() ? "" : std::string(rows[0].raw(0));
}

std::map<Id, std::string> orderKeys(Connection& database, Reference source) {
  std::map<Id, std::string> keys;
  for (const Row& row : database.queryBinary(
           source.origin == Origin::Imported
               ? "SELECT order_id, sort_key FROM imported_run WHERE machine_id = $1"
               : "SELECT revision.id, int8send(position) || int4send(revision.id) "
                 "FROM revision JOIN job USING (compiler) WHERE job.id = $1",
           {source.id}))
    keys.emplace(row.rawInteger(0), row.raw(1));
  return keys;
}

std::vector<std::pair<Reference, RunInfo>> searchRuns(Connection& database, const std::string& text,
                                                      std::size_t limit) {
  const Strings words = wordPatterns(text);
  std::vector<std::pair<Reference, RunInfo>> found;
  if (words.empty())
    return found;
  // A commit that no run measured is found as the first later one that some run did.
  for (const Row& row : database.query(R"(
           WITH RECURSIVE hit AS (
             SELECT hash FROM known_commit
             WHERE (length($4) >= 6 AND hash LIKE lower($1)) OR subject ILIKE ALL ($2::text[])
             ORDER BY date DESC LIMIT $3),
           later AS (
             SELECT hash, 0 AS depth FROM hit
             UNION
             SELECT child.hash, depth + 1 FROM later JOIN known_commit child ON parent = later.hash
             WHERE depth < 500
                   AND NOT EXISTS (SELECT FROM revision JOIN run ON revision.id = revision_id
                                   WHERE name = later.hash COLLATE "default")
                   AND NOT EXISTS (SELECT FROM imported_order WHERE name IN (
                     SELECT left(later.hash, digits) COLLATE "default"
                     FROM unnest('{7,8,9,10,12,64}'::integer[]) AS digits))),
           names AS (
             SELECT left(hash, digits) COLLATE "default" AS name
             FROM later, unnest('{7,8,9,10,12,64}'::integer[]) AS digits)
           SELECT * FROM (
             (SELECT job_id AS source, true AS nightly, min(run.id) AS id, name, subject,
                     min(finished) AS start, name = $4 AS exact
              FROM revision JOIN run ON revision.id = revision_id
              WHERE purpose <> 'revert' AND (name ILIKE $1 OR subject ILIKE ALL ($2::text[])
                                             OR name IN (SELECT name FROM names))
              GROUP BY job_id, revision.id, machine_id)
             UNION ALL
             (SELECT machine_id, false, run.id, name, '', started, name = $4
              FROM imported_order wanted JOIN imported_run run ON wanted.id = order_id
              WHERE name ILIKE $1 OR name IN (SELECT name FROM names)
                    OR (length(name) >= 7 AND starts_with($4, name)))
             ORDER BY exact DESC, start DESC LIMIT $3) found,
             LATERAL (SELECT (extract(epoch FROM start) * 1000000)::bigint AS micros) converted)",
                                       {literalPattern(text) + "%", words, limit, text}))
    found.emplace_back(Reference{row.boolean("nightly") ? Origin::Nightly : Origin::Imported,
                                 row.integer("source")},
                       RunInfo{.id = row.integer("id"),
                               .order = row.text("name"),
                               .start = row.integer("micros"),
                               .subject = row.text("subject")});
  return found;
}

} // namespace nightjar
