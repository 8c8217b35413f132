// The Source of a job of the nightly.
//
// The nightly stores a row of `run` each time that it measures anything, often only a few programs.
// Here all rows of one revision and machine are one run, under the id of the first, and the newest
// samples of each series stand for it. What was measured on a reverted tree is no history.
#include "harness/measure/result.h"
#include "harness/store/imported_rows.h"

#include <algorithm>

namespace nightjar {
namespace {

MetricSchema describeMetric(const std::string& name) {
  MetricSchema described{.name = name, .ignoreSameHash = name.starts_with("run.")};
  if (name.ends_with(".time"))
    std::tie(described.unit, described.unitAbbreviation) = std::pair("seconds", "s");
  else if (name.ends_with(".memory") || name.starts_with("size."))
    std::tie(described.unit, described.unitAbbreviation) = std::pair("bytes", "b");
  else if (name.ends_with(".instructions"))
    described.unit = "instructions";
  return described;
}

/// Whether another machine would have measured the same.
bool isExact(const std::string& name) {
  return name.ends_with(".instructions") || name.starts_with("size.");
}

class NightlySource : public Source {
public:
  NightlySource(Connection& database, SourceInfo info)
      : database_(database), info_(std::move(info)) {
    for (const Row& row : database.query(
             "SELECT DISTINCT metric FROM series WHERE job_id = $1 ORDER BY metric", {job()}))
      metrics_.push_back(describeMetric(row.text("metric")));
  }

  const SourceInfo& info() const override { return info_; }
  const std::vector<MetricSchema>& metrics() const override { return metrics_; }

  std::vector<RunInfo> runs(std::optional<std::size_t> last) override {
    std::vector<RunInfo> all;
    for (const Row& row : database_.queryBinary(R"(
             SELECT min(run.id), name, revision.id, min(finished), max(finished), machine_id,
                    max(run.id)
             FROM run JOIN revision ON revision.id = revision_id
             WHERE job_id = $1 AND purpose <> 'revert'
             GROUP BY revision.id, machine_id ORDER BY position, revision.id, 1)",
                                                {job()}))
      all.push_back(runInfoOf(row));
    all.erase(all.begin(), all.end() - std::min(all.size(), last.value_or(all.size())));
    return all;
  }

  std::vector<RunInfo> runsAround(Id run, std::size_t before, std::size_t after) override {
    const Rows rows = database_.query(
        "SELECT revision_id, machine_id FROM run WHERE id = $1::bigint AND job_id = $2",
        {run, job()});
    const std::vector<RunInfo> all = rows.empty() ? std::vector<RunInfo>() : runs(std::nullopt);
    const auto middle = std::ranges::find_if(all, [&](const RunInfo& other) {
      return other.orderId == rows[0].integer("revision_id") &&
             other.descriptionId == rows[0].integer("machine_id");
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
    HashNumbers hashes(set.hashes);
    std::map<std::tuple<std::string, std::uint32_t, std::string>, Series> found;
    for (const Row& row : select(set.runs, filter)) {
      const auto metric = std::ranges::find(metrics_, row.text("metric"), &MetricSchema::name);
      if (metric == metrics_.end())
        continue;
      std::string method = row.text("method");
      if (metric->type == MetricType::Real && !isExact(metric->name))
        method += ", on " + row.text("machine");
      Series& series = found[{row.text("test"), metric - metrics_.begin(), method}];
      const auto first = static_cast<std::uint32_t>(series.values.size());
      for (const std::string& value : row.texts("samples"))
        series.values.push_back(metric->type == MetricType::Hash ? hashes.numberOf(value)
                                                                 : std::stod(value));
      series.points.push_back({static_cast<std::uint32_t>(row.integer("number") - 1), first,
                               static_cast<std::uint32_t>(series.values.size() - first)});
    }
    for (auto& [key, series] : found) {
      std::tie(series.test, series.metric, series.method) = key;
      set.series.push_back(std::move(series));
    }
    return set;
  }

private:
  Id job() const { return info_.reference.id; }

  /// The newest samples of each run and series, run by run.
  Rows select(const std::vector<RunInfo>& runs, const SeriesFilter& filter) {
    std::vector<Id> revisions;
    std::vector<Id> machines;
    for (const RunInfo& run : runs) {
      revisions.push_back(run.orderId);
      machines.push_back(run.descriptionId);
    }
    return database_.query(R"(
        SELECT DISTINCT ON (number, test, metric, method)
               number, test, metric, method, samples, machine.name AS machine
        FROM unnest($2::integer[], $3::integer[]) WITH ORDINALITY
             AS wanted (revision_id, machine_id, number)
        JOIN run USING (revision_id, machine_id)
        JOIN machine ON machine.id = machine_id
        CROSS JOIN LATERAL (
          SELECT test, metric, method, samples::text[]
          FROM series JOIN sample ON series.id = series_id WHERE job_id = $1 AND run_id = run.id
          UNION ALL
          SELECT test, metric, '', ARRAY[value]
          FROM result, LATERAL (VALUES ('status', (status <> 'pass')::integer::text),
                                       ('hash', executable_hash)) AS own (metric, value)
          WHERE run_id = run.id AND value <> '') measured
        WHERE job_id = $1 AND purpose <> 'revert' AND cardinality(samples) > 0
              AND ($4::text[] = '{}' OR test = ANY ($4)) AND ($5::text[] = '{}' OR metric = ANY ($5))
        ORDER BY number, test, metric, method, run.id DESC)",
                           {job(), revisions, machines, filter.tests, filter.metrics});
  }

  Connection& database_;
  SourceInfo info_;
  std::vector<MetricSchema> metrics_ = {{.name = metric::status, .type = MetricType::Status},
                                        {.name = "hash", .type = MetricType::Hash}};
};

} // namespace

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
