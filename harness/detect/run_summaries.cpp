#include "harness/detect/run_summaries.h"

#include "harness/detect/series_judge.h"

#include <algorithm>
#include <cmath>
#include <list>
#include <mutex>

namespace nightjar {
namespace {

/// Drops the runs that were used longest ago.
class SummaryCache {
public:
  std::shared_ptr<const RunSummary> find(const RunInfo& run) {
    const std::scoped_lock lock(mutex_);
    const auto found = index_.find({run.id, run.version});
    if (found == index_.end())
      return nullptr;
    entries_.splice(entries_.end(), entries_, found->second);
    return found->second->second;
  }

  void add(const RunInfo& run, std::shared_ptr<const RunSummary> summary) {
    const std::scoped_lock lock(mutex_);
    const Key key = {run.id, run.version};
    if (index_.contains(key))
      return;
    bytes_ += bytesOf(*summary);
    index_[key] = entries_.insert(entries_.end(), {key, std::move(summary)});
    while (bytes_ > mostBytes) {
      bytes_ -= bytesOf(*entries_.front().second);
      index_.erase(entries_.front().first);
      entries_.pop_front();
    }
  }

private:
  using Key = std::pair<Id, std::int64_t>;
  using Entries = std::list<std::pair<Key, std::shared_ptr<const RunSummary>>>;
  static constexpr std::size_t mostBytes = 60'000'000;

  static std::size_t bytesOf(const RunSummary& summary) {
    constexpr std::size_t bookkeeping = 200;
    return summary.size() * sizeof(SummaryCell) + bookkeeping;
  }

  std::mutex mutex_;
  Entries entries_;
  std::map<Key, Entries::iterator> index_;
  std::size_t bytes_ = 0;
};

SummaryCell cellOf(const SeriesSet& set, const Series& series, const Series::Point& point) {
  SummaryCell cell{static_cast<std::uint32_t>(series.testId),
                   static_cast<std::uint16_t>(series.metric), SummaryCell::oneSample};
  const Values samples = series.samples(point);
  switch (set.metrics[series.metric].type) {
  case MetricType::Status:
    cell.value = std::ranges::any_of(samples, [](double status) {
      return status != lnt_status::passed && status != lnt_status::expectedFailure;
    });
    break;
  case MetricType::Hash:
    if (const std::string& hash = set.hashes[static_cast<std::size_t>(samples[0])]; hash.empty())
      cell.value = NAN;
    else
      cell.value = static_cast<double>(std::hash<std::string>()(hash) >> 11);
    break;
  case MetricType::Real:
    const RunValue summary = summarise(samples);
    cell.value = summary.value;
    if (summary.spread >= 0)
      cell.spread = static_cast<std::uint16_t>(
          std::min<double>(summary.spread / SummaryCell::spreadUnit, SummaryCell::oneSample - 1));
    break;
  }
  return cell;
}

std::vector<RunSummary> read(Source& machine, std::vector<RunInfo> runs) {
  const SeriesSet set = machine.read(std::move(runs));
  std::vector<RunSummary> summaries(set.runs.size());
  for (RunSummary& summary : summaries)
    summary.reserve(set.series.size());
  for (const Series& series : set.series)
    for (const Series::Point& point : series.points)
      if (const SummaryCell cell = cellOf(set, series, point); std::isfinite(cell.value))
        summaries[point.run].push_back(cell);
  for (RunSummary& summary : summaries)
    summary.shrink_to_fit();
  return summaries;
}

} // namespace

RunSummaries summariesOf(Source& machine, const std::vector<RunInfo>& runs) {
  // All samples of this many runs are in memory at once.
  constexpr std::size_t batch = 16;
  static SummaryCache cache;
  RunSummaries summaries;
  std::vector<std::size_t> missing;
  for (const RunInfo& run : runs) {
    summaries.push_back(cache.find(run));
    if (!summaries.back())
      missing.push_back(summaries.size() - 1);
  }
  for (std::size_t first = 0; first < missing.size(); first += batch) {
    std::vector<RunInfo> wanted;
    for (std::size_t i = first; i < std::min(first + batch, missing.size()); ++i)
      wanted.push_back(runs[missing[i]]);
    std::size_t next = first;
    for (RunSummary& summary : read(machine, std::move(wanted))) {
      const std::size_t index = missing[next++];
      summaries[index] = std::make_shared<const RunSummary>(std::move(summary));
      cache.add(runs[index], summaries[index]);
    }
  }
  return summaries;
}

} // namespace nightjar
