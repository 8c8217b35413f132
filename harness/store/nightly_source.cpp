// The Source of a job of the nightly.
//
// The nightly stores a row of `run` each time that it measures anything, often only a few programs.
// Here all rows of one revision and machine are one run, under the id of the first, and the newest
// samples of each series stand for it. What was measured on a reverted tree is no history.
#include "harness/measure/result.h"
#include "harness/store/imported_rows.h"

#include <algorithm>
#include <limits>

namespace nightjar {
namespace {

constexpr std::uint32_t statusIndex = 0;
constexpr std::uint32_t hashIndex = 1;

/// Sorts samples, which must come run by run and within a run newest first, into series.
class Collector {
public:
  Series& series(std::string_view test, std::uint32_t metric, std::string method) {
    return found_[{std::string(test), metric, std::move(method)}];
  }

  /// `write` appends the samples. It is not called if newer ones are there.
  static void add(Series& series, std::uint32_t run, const auto& write) {
    if (!series.points.empty() && series.points.back().run == run)
      return;
    const auto first = static_cast<std::uint32_t>(series.values.size());
    write(series.values);
    if (const auto count = static_cast<std::uint32_t>(series.values.size() - first); count > 0)
      series.points.push_back({run, first, count});
  }

  void finish(SeriesSet& set) {
    for (auto& [key, series] : found_) {
      std::tie(series.test, series.metric, series.method) = key;
      if (!series.points.empty())
        set.series.push_back(std::move(series));
    }
  }

private:
  std::map<std::tuple<std::string, std::uint32_t, std::string>, Series> found_;
};

/// Of a one-dimensional double precision[] in binary form.
void appendNumbers(std::string_view array, std::vector<double>& values) {
  constexpr std::size_t header = 20;
  constexpr std::size_t length = 4;
  for (std::size_t at = header + length; at + sizeof(double) <= array.size();
       at += sizeof(double) + length) {
    std::uint64_t bits = 0;
    for (const char byte : array.substr(at, sizeof(double)))
      bits = bits << 8 | static_cast<unsigned char>(byte);
    values.push_back(std::bit_cast<double>(bits));
  }
}

class NightlySource : public Source {
public:
  NightlySource(Connection& database, SourceInfo info)
      : database_(database), info_(std::move(info)) {
    // From one name to the next in the index, past the thousands of series that have it.
    for (const Row& row : database.queryBinary(R"(
             WITH RECURSIVE found AS (
               SELECT min(metric) AS name FROM series WHERE job_id = $1
               UNION ALL
               SELECT (SELECT min(metric) FROM series WHERE job_id = $1 AND metric > name)
               FROM found WHERE name IS NOT NULL)
             SELECT name FROM found WHERE name IS NOT NULL)",
                                               {job()}))
      metrics_.push_back(nightlyMetric(std::string(row.raw(0))));
  }

  const SourceInfo& info() const override { return info_; }
  const std::vector<MetricSchema>& metrics() const override { return metrics_; }

  std::vector<RunInfo> runs(std::optional<std::size_t> last) override {
    return select(last, false);
  }

  std::vector<RunInfo> nights(std::optional<std::size_t> last) override {
    std::vector<RunInfo> found = select(last, true);
    return found.empty() ? select(last, false) : found;
  }

  std::vector<RunInfo> runsAround(Id run, std::size_t before, std::size_t after) override {
    const Rows rows = database_.query(
        "SELECT revision_id, machine_id FROM run WHERE id = $1::bigint AND job_id = $2",
        {run, job()});
    if (rows.empty())
      return {};
    const Id revision = rows[0].integer("revision_id");
    const Id machine = rows[0].integer("machine_id");
    const std::vector<RunInfo> all =
        select(std::nullopt, false, before + after == 0 ? revision : 0);
    const auto middle = std::ranges::find_if(all, [&](const RunInfo& other) {
      return other.orderId == revision && other.descriptionId == machine;
    });
    if (middle == all.end())
      return {};
    return {middle - std::min<std::size_t>(before, middle - all.begin()),
            middle + 1 + std::min<std::size_t>(after, all.end() - middle - 1)};
  }

  SeriesSet read(std::vector<RunInfo> runs, const SeriesFilter& filter) override {
    SeriesSet set{.runs = std::move(runs), .metrics = metrics_};
    if (filter.tests.empty() && !filter.testIds.empty())
      return set;
    const Parts parts = partsOf(set.runs);
    Collector collector;
    readSamples(parts, filter, collector);
    readResults(parts, filter, collector, set);
    collector.finish(set);
    return set;
  }

private:
  /// The rows of `run` behind some runs, run by run and newest first.
  struct Parts {
    std::vector<Id> ids;
    std::vector<std::uint32_t> runs;
  };

  Id job() const { return info_.reference.id; }

  /// Only those of one revision, unless it is 0.
  std::vector<RunInfo> select(std::optional<std::size_t> last, bool onlyNights, Id revision = 0) {
    constexpr std::size_t all = std::numeric_limits<std::int32_t>::max();
    // One stops after the newest revisions, and the other is quicker over all.
    constexpr const char* ofSome = R"(
        SELECT first, name, revision.id, started, ended, machine_id, newest, subject
        FROM (SELECT * FROM revision WHERE compiler = $3 AND $4 IN (0, id)
              ORDER BY position DESC, id DESC OFFSET 0) revision,
             LATERAL (SELECT min(id) AS first, max(id) AS newest, machine_id,
                             min(finished) AS started, max(finished) AS ended,
                             bool_or(purpose IN ('nightly', 'run')) AS whole
                      FROM run
                      WHERE job_id = $1 AND revision_id = revision.id AND purpose <> 'revert'
                      GROUP BY machine_id) measured
        WHERE whole OR NOT $2
              OR EXISTS (SELECT FROM night WHERE job_id = $1 AND night.revision = name)
        ORDER BY position DESC, revision.id DESC, first DESC LIMIT $5)";
    constexpr const char* ofAll = R"(
        SELECT first, name, revision.id, started, ended, machine_id, newest, subject
        FROM (SELECT min(id) AS first, max(id) AS newest, revision_id, machine_id,
                     min(finished) AS started, max(finished) AS ended,
                     bool_or(purpose IN ('nightly', 'run')) AS whole
              FROM run WHERE job_id = $1 AND purpose <> 'revert'
              GROUP BY revision_id, machine_id) measured
             JOIN revision ON revision.id = revision_id
        WHERE whole OR NOT $2 OR name IN (SELECT night.revision FROM night WHERE job_id = $1)
        ORDER BY position DESC, revision.id DESC, first DESC)";
    std::vector<RunInfo> found;
    for (const Row& row :
         !last && revision == 0
             ? database_.queryBinary(ofAll, {job(), onlyNights})
             : database_.queryBinary(ofSome, {job(), onlyNights, info_.group, revision,
                                              std::min(last.value_or(all), all)})) {
      found.push_back(runInfoOf(row));
      found.back().subject = row.raw(7);
    }
    std::ranges::reverse(found);
    return found;
  }

  Parts partsOf(const std::vector<RunInfo>& runs) {
    std::vector<Id> revisions;
    std::vector<Id> machines;
    for (const RunInfo& run : runs) {
      revisions.push_back(run.orderId);
      machines.push_back(run.descriptionId);
    }
    Parts parts;
    for (const Row& row : database_.queryBinary(R"(
             SELECT id, number
             FROM unnest($2::integer[], $3::integer[]) WITH ORDINALITY
                  AS wanted (revision, machine, number),
                  LATERAL (SELECT id FROM run
                           WHERE (job_id, revision_id, machine_id) = ($1, revision, machine)
                                 AND purpose <> 'revert' OFFSET 0) part
             ORDER BY number, id DESC)",
                                                {job(), revisions, machines})) {
      parts.ids.push_back(row.rawInteger(0));
      parts.runs.push_back(static_cast<std::uint32_t>(row.rawInteger(1) - 1));
    }
    return parts;
  }

  // These statements give their rows in the order of `parts`: a function that numbers its rows is
  // known to be sorted by that number, so asking for it costs nothing.

  void readSamples(const Parts& parts, const SeriesFilter& filter, Collector& collector) {
    Strings metrics;
    for (const MetricSchema& metric : metrics_)
      if (filter.metrics.empty() || contains(filter.metrics, metric.name))
        metrics.push_back(metric.name);
    constexpr const char* ofAllTests = R"(
        SELECT id, test, metric, method, (SELECT name FROM machine WHERE id = machine_id)
        FROM series WHERE job_id = $1 AND metric = ANY ($2::text[]) AND $3::text[] = '{}')";
    constexpr const char* ofSomeTests = R"(
        SELECT id, test, metric, method, (SELECT name FROM machine WHERE id = machine_id)
        FROM series WHERE job_id = $1 AND metric = ANY ($2::text[]) AND test = ANY ($3::text[]))";
    std::unordered_map<Id, Series*> targets;
    std::vector<Id> ids;
    for (const Row& row : database_.queryBinary(filter.tests.empty() ? ofAllTests : ofSomeTests,
                                                {job(), metrics, filter.tests})) {
      const auto metric = std::ranges::find(metrics_, row.raw(2), &MetricSchema::name);
      std::string method(row.raw(3));
      if (!isExactNightlyMetric(metric->name))
        method.append(", on ").append(row.raw(4));
      ids.push_back(row.rawInteger(0));
      targets[ids.back()] = &collector.series(row.raw(1), metric - metrics_.begin(), method);
    }
    constexpr const char* ofAll = R"(
        SELECT number, series_id, samples
        FROM unnest($1::integer[]) WITH ORDINALITY AS part (id, number),
             LATERAL (SELECT * FROM sample WHERE run_id = part.id OFFSET 0) found
        ORDER BY number)";
    constexpr const char* ofSome = R"(
        SELECT number, series_id, samples
        FROM unnest($1::integer[]) WITH ORDINALITY AS part (id, number),
             LATERAL (SELECT found.* FROM unnest($2::integer[]) AS wanted,
                      LATERAL (SELECT * FROM sample WHERE (run_id, series_id) = (part.id, wanted)
                               OFFSET 0) found OFFSET 0) found
        ORDER BY number)";
    for (const Row& row : filter.tests.empty() ? database_.queryBinary(ofAll, {parts.ids})
                                               : database_.queryBinary(ofSome, {parts.ids, ids}))
      if (const auto target = targets.find(row.rawInteger(1)); target != targets.end())
        Collector::add(*target->second, parts.runs.at(row.rawInteger(0) - 1),
                       [&](std::vector<double>& values) { appendNumbers(row.raw(2), values); });
  }

  void readResults(const Parts& parts, const SeriesFilter& filter, Collector& collector,
                   SeriesSet& set) {
    const auto wanted = [&](std::uint32_t metric) {
      return filter.metrics.empty() || contains(filter.metrics, metrics_[metric].name);
    };
    if (!wanted(statusIndex) && !wanted(hashIndex))
      return;
    constexpr const char* ofAll = R"(
        SELECT number, test, status <> 'pass', executable_hash, aspects
        FROM unnest($1::integer[]) WITH ORDINALITY AS part (id, number),
             LATERAL (SELECT * FROM result WHERE run_id = part.id OFFSET 0) found
        WHERE $2::text[] = '{}' ORDER BY number)";
    constexpr const char* ofSome = R"(
        SELECT number, test, status <> 'pass', executable_hash, aspects
        FROM unnest($1::integer[]) WITH ORDINALITY AS part (id, number),
             LATERAL (SELECT * FROM result WHERE run_id = part.id AND test = ANY ($2::text[])
                      OFFSET 0) found
        ORDER BY number)";
    HashNumbers hashes(set.hashes);
    for (const Row& row :
         database_.queryBinary(filter.tests.empty() ? ofAll : ofSome, {parts.ids, filter.tests})) {
      const auto add = [&](std::uint32_t metric, double value) {
        Collector::add(collector.series(row.raw(1), metric, ""),
                       parts.runs.at(row.rawInteger(0) - 1),
                       [&](std::vector<double>& values) { values.push_back(value); });
      };
      // That a program compiled says nothing against an earlier run of it that failed.
      const bool ran = (row.rawInteger(4) & (aspect::runCount | aspect::runTime)) != 0;
      if (wanted(statusIndex) && (ran || row.rawInteger(2) != 0))
        add(statusIndex, static_cast<double>(row.rawInteger(2)));
      if (wanted(hashIndex) && !row.raw(3).empty())
        add(hashIndex, hashes.numberOf(std::string(row.raw(3))));
    }
  }

  Connection& database_;
  SourceInfo info_;
  std::vector<MetricSchema> metrics_ = {nightlyMetric(metric::status),
                                        {.name = "hash", .type = MetricType::Hash}};
};

} // namespace

MetricSchema nightlyMetric(const std::string& name) {
  MetricSchema described{.name = name, .ignoreSameHash = name.starts_with("run.")};
  if (name == metric::status)
    described.type = MetricType::Status;
  else if (name.ends_with(".time"))
    std::tie(described.unit, described.unitAbbreviation) = std::pair("seconds", "s");
  else if (name.ends_with(".memory") || name.starts_with("size."))
    std::tie(described.unit, described.unitAbbreviation) = std::pair("bytes", "b");
  else if (name.ends_with(".instructions"))
    described.unit = "instructions";
  return described;
}

bool isExactNightlyMetric(std::string_view name) {
  return name.ends_with(".instructions") || name.starts_with("size.");
}

SourceInfo jobInfoOf(const Row& row) {
  return {.reference = {Origin::Nightly, row.integer("id")},
          .name = row.text("name"),
          .group = row.text("compiler"),
          .keys = {{"target", jsonString(row.text("target"))}}};
}

std::unique_ptr<Source> openNightlySource(Connection& database, Id job) {
  const Rows rows = database.query("SELECT * FROM job WHERE id = $1::bigint", {job});
  return rows.empty() ? nullptr : std::make_unique<NightlySource>(database, jobInfoOf(rows[0]));
}

} // namespace nightjar
