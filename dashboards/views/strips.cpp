#include "dashboards/views/strips.h"

#include <algorithm>
#include <cstring>
#include <set>

namespace nightjar::views {
namespace {

constexpr std::size_t blockRuns = 64;
/// So many runs are read as they are, with the range of their samples.
constexpr std::size_t fewRuns = 100;
/// The metric of the strip that has a TestState for each run.
constexpr std::string_view stateMetric;

void addBlock(History& history, SummaryStore& store, std::span<const RunInfo> runs) {
  const Snapshots read = history.snapshots(runs);
  const Catalogue& catalogue = *read.catalogue;
  std::vector<Strip> strips;
  for (std::uint32_t test = 0; test < catalogue.tests.size(); ++test) {
    std::string states;
    for (const auto& run : read.runs)
      states += static_cast<char>(run->state(test));
    if (states.find_first_not_of(static_cast<char>(TestState::Absent)) == std::string::npos)
      continue;
    const std::string& name = catalogue.tests[test];
    strips.push_back({.series = stripKey(name, stateMetric), .cells = std::move(states)});
    for (const std::uint32_t series : catalogue.seriesOfTest[test]) {
      std::vector<double> values;
      values.reserve(runs.size());
      for (const auto& run : read.runs)
        values.push_back(run->cell(series).value);
      const Catalogue::Entry& entry = catalogue.series[series];
      if (std::ranges::any_of(values, [](double value) { return !std::isnan(value); }))
        strips.push_back({.series = stripKey(name, catalogue.metrics[entry.metric]),
                          .method = entry.method,
                          .cells = {reinterpret_cast<const char*>(values.data()),
                                    values.size() * sizeof(double)}});
    }
  }
  std::vector<RunVersion> versions(runs.size());
  std::ranges::transform(runs, versions.begin(), versionOf);
  store.addBlock(versions, strips);
}

} // namespace

SeriesReader::SeriesReader(History& history, std::span<const RunInfo> runs)
    : history_(history), runs_(runs) {
  std::map<RunVersion, std::pair<Id, std::size_t>> places;
  if (runs.size() > fewRuns)
    for (const Block& block : SummaryStore(history.database(), history.reference()).blocks())
      for (std::size_t slot = 0; slot < block.runs.size(); ++slot)
        places.try_emplace(block.runs[slot], block.id, slot);
  for (std::size_t run = 0; run < runs.size(); ++run) {
    if (const auto place = places.find(versionOf(runs[run])); place != places.end())
      covered_[place->second.first].emplace_back(place->second.second, run);
    else
      uncovered_.push_back(run);
  }
}

void SeriesReader::readStrips(
    std::int64_t key, const std::function<void(const Strip&, std::size_t, std::size_t)>& take) {
  std::vector<Id> blocks;
  blocks.reserve(covered_.size());
  for (const auto& [block, runs] : covered_)
    blocks.push_back(block);
  if (!blocks.empty())
    for (const Strip& strip :
         SummaryStore(history_.database(), history_.reference()).strips(blocks, key))
      for (const auto& [slot, run] : covered_.at(strip.block))
        take(strip, slot, run);
}

SeriesValues SeriesReader::read(const std::string& test, const Metric& metric) {
  SeriesValues found{.failed = std::vector<bool>(runs_.size())};
  const auto pointAt = [&](const std::string& method, std::size_t run) -> SeriesPoint& {
    return found.points.try_emplace(method, runs_.size()).first->second[run];
  };
  const bool isStatus = metric.kind == MetricKind::Status;
  const auto noteState = [&](std::size_t run, bool failed) {
    found.failed[run] = found.failed[run] || failed;
    if (isStatus)
      pointAt("", run).value = found.failed[run] ? 1 : 0;
  };

  readStrips(stripKey(test, stateMetric), [&](const Strip& strip, std::size_t slot,
                                              std::size_t run) {
    if (const auto state = static_cast<TestState>(strip.cells.at(slot)); state != TestState::Absent)
      noteState(run, state == TestState::Failed);
  });
  readStrips(stripKey(test, metric.name),
             [&](const Strip& strip, std::size_t slot, std::size_t run) {
               if ((slot + 1) * sizeof(double) <= strip.cells.size())
                 std::memcpy(&pointAt(strip.method, run).value, &strip.cells[slot * sizeof(double)],
                             sizeof(double));
             });

  SeriesFilter filter{.tests = {test}};
  for (const Metric& other : history_.metrics())
    if (isStatus || other.kind == MetricKind::Status || other.name == metric.name)
      filter.metrics.push_back(other.name);
  std::vector<RunInfo> rest;
  rest.reserve(uncovered_.size());
  for (const std::size_t run : uncovered_)
    rest.push_back(runs_[run]);
  const SeriesSet set = history_.source().read(std::move(rest), filter);
  std::vector<double> room;
  for (const Series& series : set.series) {
    const bool holdsStatuses = set.metrics[series.metric].type == MetricType::Status;
    for (const Series::Point& point : series.points) {
      const std::size_t run = uncovered_[point.run];
      noteState(run, holdsStatuses && hasFailure(series.samples(point)));
      if (holdsStatuses || isStatus)
        continue;
      if (const Cell cell = cellOf(series.samples(point), room); cell.exists())
        pointAt(series.method, run) = {cell.value, room.front(), room.back()};
    }
  }
  return found;
}

void updateBlocks(History& history, const std::function<bool()>& goOn) {
  SummaryStore store(history.database(), history.reference());
  // Before the runs, so that a block of another server's never names one that we have not seen.
  const std::vector<Block> blocks = store.blocks();
  std::vector<RunInfo> runs = history.source().runs();
  std::set<RunVersion> uncovered;
  for (const RunInfo& run : runs)
    uncovered.insert(versionOf(run));
  for (const Block& block : blocks) {
    const std::size_t useful = std::ranges::count_if(
        block.runs, [&](const RunVersion& run) { return uncovered.contains(run); });
    if (2 * useful < block.runs.size())
      store.removeBlock(block.id);
    else
      for (const RunVersion& run : block.runs)
        uncovered.erase(run);
  }
  if (runs.size() <= fewRuns)
    return;
  std::erase_if(runs, [&](const RunInfo& run) { return !uncovered.contains(versionOf(run)); });
  for (std::span<const RunInfo> rest = runs; rest.size() >= blockRuns && goOn();
       rest = rest.subspan(blockRuns))
    addBlock(history, store, rest.first(blockRuns));
}

} // namespace nightjar::views
