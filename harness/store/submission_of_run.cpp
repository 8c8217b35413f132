#include "harness/store/submission_of_run.h"

#include "harness/measure/result.h"

#include <algorithm>
#include <array>
#include <set>

namespace nightjar {
namespace {

/// Metrics of the type Hash, and the columns of a result that they come from.
constexpr std::array<std::pair<const char*, const char*>, 4> textMetrics = {
    {{"outcome", "status"},
     {"hash", "executable_hash"},
     {"output_hash", "output_hash"},
     {"compiler_hash", "compiler_hash"}}};

MetricSchema describe(const std::string& name) {
  const bool seconds = name.ends_with("time");
  const bool bytes = name.ends_with("memory") || name.starts_with("size.");
  return {.name = name,
          .biggerIsBetter = name.ends_with("score") || name.ends_with("per_second"),
          .ignoreSameHash = name.starts_with("run."),
          .unit = seconds ? "seconds"
                  : bytes ? "bytes"
                          : ""};
}

Submission headOf(Connection& database, const NightlyRun& run) {
  const Row row = database
                      .query(R"(
      SELECT job.compiler, target, description, purpose, flags, position, author,
             subject, (extract(epoch FROM finished) * 1000000)::bigint AS finished
      FROM run JOIN job ON job.id = job_id JOIN machine ON machine.id = machine_id
           JOIN revision ON revision.id = revision_id
      WHERE run.id = $1)",
                             {run.id})
                      .at(0);
  Submission head{.origin = "the database",
                  .machine = run.machine(),
                  .order = run.revision,
                  .start = row.integer("finished"),
                  .end = row.integer("finished")};
  for (const char* key : {"compiler", "target", "description"})
    head.machineKeys[key] = jsonString(row.text(key));
  for (const char* key : {"purpose", "author", "subject"})
    head.runKeys[key] = jsonString(row.text(key));
  head.runKeys["position"] = row.text("position");
  Strings flags = row.texts("flags");
  std::ranges::transform(flags, flags.begin(), jsonString);
  head.runKeys["flags"] = '[' + join(flags, ",") + ']';
  return head;
}

/// From metric to method; where a metric has several, from "metric test".
Keys methodsOf(const Rows& samples) {
  std::map<std::string, std::set<std::string>> byMetric;
  for (const Row& row : samples)
    byMetric[row.text("metric")].insert(row.text("method"));
  Keys methods;
  for (const Row& row : samples) {
    const std::string metric = row.text("metric");
    methods[byMetric[metric].size() == 1 ? metric : metric + ' ' + row.text("test")] =
        jsonString(row.text("method"));
  }
  return methods;
}

} // namespace

std::vector<NightlyRun> listNightlyRuns(Connection& database) {
  std::vector<NightlyRun> runs;
  for (const Row& row : database.query(R"(
           SELECT run.id, job.name AS job, machine.name AS host, revision.name AS revision
           FROM run JOIN job ON job.id = job_id JOIN machine ON machine.id = machine_id
                JOIN revision ON revision.id = revision_id
           WHERE purpose <> 'revert' ORDER BY job.name, machine.name, position, run.id)"))
    runs.push_back({row.integer("id"), row.text("job"), row.text("host"), row.text("revision")});
  return runs;
}

SuiteSchema nightlySchema(Connection& database) {
  SuiteSchema schema{.name = nightlySuite,
                     .metrics = {{.name = metric::status, .type = MetricType::Status}},
                     .machineFields = {"compiler", "target"}};
  for (const auto& [name, column] : textMetrics)
    schema.metrics.push_back({.name = name, .type = MetricType::Hash});
  for (const Row& row : database.query("SELECT DISTINCT metric FROM series ORDER BY metric"))
    if (!schema.findMetric(row.text("metric")))
      schema.metrics.push_back(describe(row.text("metric")));
  return schema;
}

Submission submissionOfRun(Connection& database, const NightlyRun& run, const SuiteSchema& schema) {
  Submission submission = headOf(database, run);
  submission.schema = schema;
  std::map<std::string, std::map<std::uint32_t, std::vector<double>>> tests;
  std::map<std::string, double> hashes;
  Keys details;
  for (const Row& row : database.query("SELECT * FROM result WHERE run_id = $1", {run.id})) {
    auto& metrics = tests[row.text("test")];
    const bool passed = row.text("status") == nameOf(Status::Pass);
    metrics[*schema.findMetric(metric::status)] = {passed ? lnt_status::passed
                                                          : lnt_status::failed};
    for (const auto& [name, column] : textMetrics) {
      if (row.text(column).empty())
        continue;
      const auto [hash, isNew] = hashes.emplace(row.text(column), hashes.size());
      if (isNew)
        submission.hashes.push_back(hash->first);
      metrics[*schema.findMetric(name)] = {hash->second};
    }
    if (!row.text("detail").empty())
      details[row.text("test")] = jsonString(row.text("detail"));
  }
  const Rows samples = database.query(R"(
      SELECT test, metric, method, samples FROM sample JOIN series ON series.id = series_id
      WHERE run_id = $1 ORDER BY series_id)",
                                      {run.id});
  for (const Row& row : samples)
    if (const auto metric = schema.findMetric(row.text("metric"));
        metric && schema.metrics[*metric].type == MetricType::Real)
      for (const std::string& value : row.texts("samples"))
        tests[row.text("test")][*metric].push_back(std::strtod(value.c_str(), nullptr));
  submission.runKeys["methods"] = keysAsJson(methodsOf(samples));
  if (!details.empty())
    submission.runKeys["details"] = keysAsJson(details);

  for (const auto& [test, metrics] : tests) {
    for (const auto& [metric, values] : metrics) {
      submission.cells.push_back({static_cast<std::uint32_t>(submission.tests.size()), metric,
                                  static_cast<std::uint32_t>(submission.values.size()),
                                  static_cast<std::uint32_t>(values.size())});
      submission.values.insert(submission.values.end(), values.begin(), values.end());
    }
    submission.tests.push_back(test);
  }
  return submission;
}

} // namespace nightjar
