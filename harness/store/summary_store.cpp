#include "harness/store/summary_store.h"

#include "harness/support/hash.h"

#include <algorithm>

namespace nightjar {
namespace {

static_assert(std::endian::native == std::endian::little, "summaries hold numbers as memory does");

void put(std::string& bytes, auto number) {
  bytes.append(reinterpret_cast<const char*>(&number), sizeof number);
}

template <typename Number>
Number take(std::string_view& bytes) {
  Number number{};
  bytes.remove_prefix(bytes.copy(reinterpret_cast<char*>(&number), sizeof number));
  return number;
}

} // namespace

const RunDigest::Geomean* RunDigest::find(std::string_view metric) const {
  const auto found = std::ranges::find(geomeans, metric, &Geomean::metric);
  return found == geomeans.end() ? nullptr : &*found;
}

RunVersion versionOf(const RunInfo& run) {
  // The nightly's versions are ids, which come again after a restore.
  return {run.id, run.version ^ static_cast<std::int64_t>(std::rotl<std::uint64_t>(run.end, 24))};
}

std::int64_t stripKey(std::string_view test, std::string_view metric) {
  return static_cast<std::int64_t>(std::stoull(hashOf(test, metric).substr(0, 16), nullptr, 16));
}

std::map<Id, RunDigest> SummaryStore::digests(const std::vector<Id>& runs) {
  std::map<Id, RunDigest> found;
  if (runs.empty())
    return found;
  const auto [least, most] = std::ranges::minmax(runs);
  for (const Row& row : database_.queryBinary(R"(
           SELECT run_id, stamp, tests, failures, geomeans FROM run_digest
           WHERE source = $1 AND run_id BETWEEN $2 AND $3)",
                                              {source_, least, most})) {
    RunDigest digest{row.rawInteger(0), row.rawInteger(1),
                     static_cast<std::size_t>(row.rawInteger(2)),
                     static_cast<std::size_t>(row.rawInteger(3))};
    for (std::string_view rest = row.raw(4); !rest.empty();) {
      RunDigest::Geomean& geomean = digest.geomeans.emplace_back();
      geomean.step = take<double>(rest);
      geomean.level = take<double>(rest);
      geomean.metric = rest.substr(0, rest.find('\0'));
      rest.remove_prefix(std::min(geomean.metric.size() + 1, rest.size()));
    }
    found.emplace(row.rawInteger(0), std::move(digest));
  }
  return found;
}

void SummaryStore::save(const std::vector<RunDigest>& digests) {
  std::vector<Id> runs, stamps, tests, failures;
  Strings packed;
  for (const RunDigest& digest : digests) {
    runs.push_back(digest.run);
    stamps.push_back(digest.stamp);
    tests.push_back(static_cast<Id>(digest.tests));
    failures.push_back(static_cast<Id>(digest.failures));
    std::string& bytes = packed.emplace_back();
    for (const RunDigest::Geomean& geomean : digest.geomeans) {
      put(bytes, geomean.step);
      put(bytes, geomean.level);
      bytes.append(geomean.metric) += '\0';
    }
  }
  std::vector<Bytes> geomeans(packed.size());
  std::ranges::transform(packed, geomeans.begin(), [](std::string_view all) { return Bytes{all}; });
  database_.query(R"(
      INSERT INTO run_digest
      SELECT $1, * FROM unnest($2::integer[], $3::bigint[], $4::integer[], $5::integer[], $6::bytea[])
      ORDER BY 2
      ON CONFLICT (source, run_id) DO UPDATE SET (stamp, tests, failures, geomeans)
        = (excluded.stamp, excluded.tests, excluded.failures, excluded.geomeans))",
                  {source_, runs, stamps, tests, failures, geomeans});
}

void SummaryStore::keepOnlyDigests(const std::vector<Id>& runs) {
  database_.query("DELETE FROM run_digest WHERE source = $1 AND run_id <> ALL ($2::integer[]) "
                  "AND run_id < (SELECT max(id) FROM unnest($2::integer[]) AS id)",
                  {source_, runs});
}

std::vector<Block> SummaryStore::blocks() {
  std::vector<Block> found;
  for (const Row& row : database_.queryBinary(
           "SELECT id, runs FROM history_block WHERE source = $1 ORDER BY id", {source_})) {
    Block& block = found.emplace_back(Block{row.rawInteger(0)});
    for (std::string_view rest = row.raw(1); !rest.empty();) {
      const Id run = take<Id>(rest);
      block.runs.emplace_back(run, take<std::int64_t>(rest));
    }
  }
  return found;
}

std::vector<Strip> SummaryStore::strips(const std::vector<Id>& blocks, std::int64_t series) {
  std::vector<Strip> found;
  for (const Row& row : database_.queryBinary(R"(
           SELECT block, method, cells
           FROM unnest($1::integer[]) AS block,
                LATERAL (SELECT * FROM history_strip WHERE (block_id, series) = (block, $2)
                         OFFSET 0) strip)",
                                              {blocks, series}))
    found.push_back({row.rawInteger(0), series, std::string(row.raw(1)), std::string(row.raw(2))});
  return found;
}

void SummaryStore::addBlock(const std::vector<RunVersion>& runs, const std::vector<Strip>& strips) {
  std::string packed;
  for (const auto& [run, version] : runs) {
    put(packed, run);
    put(packed, version);
  }
  std::vector<Id> keys;
  std::vector<Bytes> methods, cells;
  for (const Strip& strip : strips) {
    keys.push_back(strip.series);
    methods.push_back({strip.method});
    cells.push_back({strip.cells});
  }
  database_.query(R"(
      WITH block AS (INSERT INTO history_block (source, runs) VALUES ($1, $2) RETURNING id)
      INSERT INTO history_strip
      SELECT id, series, convert_from(method, 'UTF8'), cells
      FROM block, unnest($3::bigint[], $4::bytea[], $5::bytea[]) AS strip (series, method, cells))",
                  {source_, Bytes{packed}, keys, methods, cells});
}

void SummaryStore::removeBlock(Id block) {
  database_.query("WITH strips AS (DELETE FROM history_strip WHERE block_id = $1) "
                  "DELETE FROM history_block WHERE id = $1",
                  {block});
}

std::map<std::string, std::string> sourceStamps(Connection& database) {
  std::map<std::string, std::string> stamps;
  for (const Row& row : database.queryBinary(R"(
           SELECT machine_id::text, sum(version # hashtext(sort_key::text))::text
           FROM imported_run GROUP BY machine_id
           UNION ALL
           SELECT 'n' || job_id, concat_ws(' ', count(*), max(finished),
                                           (SELECT max(id) FROM night WHERE job_id = run.job_id))
           FROM run GROUP BY job_id)"))
    stamps.emplace(row.raw(0), row.raw(1));
  return stamps;
}

void keepOnlySummaries(Connection& database, const Strings& sources) {
  database.query(R"(
      WITH digests AS (DELETE FROM run_digest WHERE source <> ALL ($1::text[])),
           blocks AS (DELETE FROM history_block WHERE source <> ALL ($1::text[]) RETURNING id)
      DELETE FROM history_strip WHERE block_id = ANY (ARRAY(SELECT id FROM blocks)))",
                 {sources});
}

} // namespace nightjar
