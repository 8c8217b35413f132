// LNT's REST routes of runs and samples. What LNT calls a sample is the i-th value of every metric
// of one test.
#include "dashboards/server/lnt.h"
#include "harness/detect/ingest.h"
#include "harness/input/place.h"

#include <algorithm>
#include <set>

namespace nightjar::server {
namespace {

/// The id of a sample is that of its run, and in so many bits below it, its number in the run.
constexpr int sampleBits = 25;
static_assert(limit::values < std::size_t{1} << sampleBits);

/// Bounds the reply, which is held in memory.
constexpr std::size_t mostSamplesInReply = 500'000;

struct Sample {
  Id id = 0;
  /// Of one test.
  std::span<const Submission::Cell> cells;
  std::uint32_t index = 0;

  std::uint32_t test() const { return cells[0].test; }
};

std::vector<Sample> samplesOf(const LoadedRun& loaded) {
  std::vector<Sample> samples;
  const std::vector<Submission::Cell>& all = loaded.submission.cells;
  for (auto first = all.begin(); first != all.end();) {
    const auto end =
        std::find_if(first, all.end(), [&](const auto& cell) { return cell.test != first->test; });
    const std::span<const Submission::Cell> cells(first, end);
    const std::uint32_t count = std::ranges::max(cells, {}, &Submission::Cell::count).count;
    for (std::uint32_t index = 0; index < count; ++index)
      samples.push_back({(loaded.run.id << sampleBits) + std::ssize(samples), cells, index});
    first = end;
  }
  return samples;
}

void writeMetrics(JsonWriter& json, const Submission& submission, const Sample& sample,
                  bool withNulls) {
  auto cell = sample.cells.begin();
  for (std::uint32_t i = 0; i < submission.schema.metrics.size(); ++i) {
    const MetricSchema& metric = submission.schema.metrics[i];
    double value = gapValue;
    if (cell != sample.cells.end() && cell->metric == i) {
      if (sample.index < cell->count)
        value = submission.samples(*cell)[sample.index];
      ++cell;
    }
    if (!isGap(value))
      writeSample(json.key(metric.name), value, metric.type, submission.hashes);
    else if (withNulls)
      json.key(metric.name).null();
  }
}

/// `more` are further members.
void writeSamples(JsonWriter& json, const LoadedRun& loaded, const std::vector<Sample>& samples,
                  const Keys& more, bool withNulls) {
  for (const Sample& sample : samples) {
    json.object([&] {
      json.member("id", sample.id).member("run_id", loaded.run.id);
      json.member("name", loaded.submission.tests[sample.test()]).members(more);
      writeMetrics(json, loaded.submission, sample, withNulls);
    });
  }
}

Response getRun(Call& call) {
  const LoadedRun loaded = runOf(call, idOf(call, "run"));
  const ImportedMachine machine = machineOf(call, std::to_string(loaded.run.machineId));
  return lntReply([&](JsonWriter& json) {
    writeMachine(json.key("machine"), machine);
    writeRun(json.key("run"), loaded.run, loaded.submission.schema);
    json.key("tests").list([&] { writeSamples(json, loaded, samplesOf(loaded), {}, true); });
  });
}

Response removeRun(Call& call) {
  deleteRun(call.database, runOf(call, idOf(call, "run")).run.id);
  return nullReply();
}

std::set<Id> runIdsOf(const Request& request) {
  std::set<Id> ids;
  for (const std::string& given : request.allFields("runid")) {
    const std::optional<Id> id = parseId(given);
    if (!id)
      throw Refusal(400, "{} is no id of a run", cite(given));
    ids.insert(*id);
  }
  if (ids.empty())
    throw Refusal(400, "name the runs, as in samples?runid=1&runid=2");
  return ids;
}

Response listSamples(Call& call) {
  const SuiteSchema schema = suiteOf(call).schema;
  const std::set<Id> ids = runIdsOf(call.request);
  std::size_t count = 0;
  return lntReply([&](JsonWriter& json) {
    json.key("samples").list(ids, [&](Id id) {
      const std::optional<LoadedRun> loaded = ImportedStore(call.database).loadRun(id, false);
      if (!loaded || loaded->submission.schema.name != schema.name)
        return;
      const std::vector<Sample> samples = samplesOf(*loaded);
      count += samples.size();
      if (count > mostSamplesInReply && ids.size() > 1)
        throw Refusal(400, "these runs have more than {} samples; ask for fewer at a time",
                      mostSamplesInReply);
      writeSamples(json, *loaded, samples, orderKeys(loaded->run.order, schema), false);
    });
  });
}

Response getSample(Call& call) {
  const Id id = idOf(call, "sample");
  const std::optional<LoadedRun> loaded =
      ImportedStore(call.database).loadRun(id >> sampleBits, false);
  const bool inSuite = loaded && loaded->submission.schema.name == call.captures.at("suite");
  const std::vector<Sample> samples = inSuite ? samplesOf(*loaded) : std::vector<Sample>();
  const auto sample = std::ranges::find(samples, id, &Sample::id);
  if (sample == samples.end())
    throw Refusal(404, "there is no sample {}", id);
  return lntReply([&](JsonWriter& json) {
    json.key("samples").list([&] {
      json.object([&] {
        json.member("id", id).member("run_id", loaded->run.id);
        json.member("test_id", loaded->testIds[sample->test()]);
        writeMetrics(json, loaded->submission, *sample, false);
      });
    });
  });
}

} // namespace

void addLntRunRoutes(Routes& routes) {
  routes.insert(routes.end(), {{"GET", restPattern("runs/:run"), getRun},
                               {"DELETE", restPattern("runs/:run"), removeRun},
                               {"GET", restPattern("samples"), listSamples},
                               {"GET", restPattern("samples/:sample"), getSample}});
}

} // namespace nightjar::server
