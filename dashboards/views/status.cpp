#include "dashboards/views/status.h"

#include "dashboards/views/geomeans.h"
#include "harness/store/night_store.h"
#include "harness/store/run_details.h"

#include <algorithm>
#include <chrono>
#include <utility>

namespace nightjar::views {
namespace {

constexpr std::size_t trendNights = 30;
constexpr std::size_t scheduleNights = 15;
constexpr Timestamp hour = 3'600'000'000;

/// Sets what the records of a job's nights say, and returns the ends of those that got through.
std::vector<Timestamp> readNights(History& history, SourceStatus& status) {
  std::vector<Timestamp> ends;
  bool isLast = true;
  for (const NightRecord& night :
       NightStore(history.database()).recent(history.reference().id, 2 * scheduleNights)) {
    status.running = status.running || night.running;
    if (!night.running && std::exchange(isLast, false))
      status.error = night.finished == 0 ? "the night was cut short" : night.error;
    if (night.finished != 0 && night.error.empty())
      ends.push_back(night.finished);
  }
  return ends;
}

std::vector<Trend> trendsOf(const History& history, std::span<const RunDigest> digests) {
  std::vector<Trend> trends;
  const Metrics metrics = metricsOf(history, digests);
  for (const MetricKind kind : {MetricKind::Run, MetricKind::Compile, MetricKind::Size}) {
    const Metric* metric = mainMetric(metrics, kind);
    if (metric == nullptr)
      continue;
    Trend& trend = trends.emplace_back(Trend{*metric, chainGeomeans(digests, metric->name)});
    double first = NAN;
    for (double& value : trend.values) {
      first = std::isnan(first) ? value : first;
      value /= first;
    }
  }
  return trends;
}

} // namespace

Timestamp dueAfter(std::vector<Timestamp> arrivals) {
  if (arrivals.empty())
    return 0;
  std::ranges::sort(arrivals, std::greater());
  std::vector<Timestamp> gaps;
  // Runs that come in a burst are one night.
  for (std::size_t i = 1; i < arrivals.size() && gaps.size() < scheduleNights; ++i)
    if (const Timestamp gap = arrivals[i - 1] - arrivals[i]; gap >= hour)
      gaps.push_back(gap);
  std::ranges::sort(gaps);
  const Timestamp period = std::max(24 * hour, gaps.empty() ? 0 : gaps[(gaps.size() - 1) / 2]);
  return arrivals.front() + period + period / 6;
}

Timestamp timeNow() {
  using namespace std::chrono;
  return duration_cast<microseconds>(system_clock::now().time_since_epoch()).count();
}

SourceStatus statusOf(History& history) {
  DigestedNights last = lastNights(history, trendNights);
  SourceStatus status{.nights = std::move(last.nights), .trends = trendsOf(history, last.digests)};
  std::vector<Timestamp> arrivals;
  if (history.isNightly())
    arrivals = readNights(history, status);
  if (arrivals.empty())
    for (const RunInfo& night : status.nights)
      arrivals.push_back(history.isNightly() ? night.start : night.end);
  status.lastNight = arrivals.empty() ? 0 : std::ranges::max(arrivals);
  status.due = dueAfter(arrivals);
  status.overdue = status.due != 0 && !status.running && timeNow() > status.due;
  if (status.nights.empty())
    return status;

  history.addSubjects(std::span(status.nights).last(1));
  status.tests = last.digests.back().tests;
  status.failures = last.digests.back().failures;
  if (status.failures == status.tests)
    for (const auto& [test, failure] :
         RunDetails(history.database(), history.reference(), status.nights.back()).failures())
      status.buildFailed =
          status.buildFailed || failure.status == nightjar::nameOf(Status::Unbuildable);
  return status;
}

} // namespace nightjar::views
