#include "dashboards/views/status.h"

#include "dashboards/views/geomeans.h"
#include "harness/store/night_store.h"
#include "harness/store/retirement_store.h"
#include "harness/store/run_details.h"

#include <algorithm>
#include <utility>

namespace nightjar::views {
namespace {

constexpr std::size_t trendNights = 30;
/// For the schedule of a source that has many nights a day.
constexpr std::size_t mostNights = 1000;

/// Sets what the records of a job's nights say, and returns the ends of those that got through.
std::vector<Timestamp> readNights(History& history, SourceStatus& status) {
  std::vector<Timestamp> ends;
  bool isLast = true;
  for (const NightRecord& night :
       NightStore(history.database()).recent(history.reference().id, mostNights)) {
    status.running = status.running || night.running;
    status.lastSignOfLife = std::max(status.lastSignOfLife, night.started);
    if (!night.running && std::exchange(isLast, false))
      status.error = night.finished == 0 ? "the night was cut short" : night.error;
    if (night.finished != 0 && night.error.empty())
      ends.push_back(night.finished);
  }
  return ends;
}

/// Of `nights`, or of more if those span too little to tell the schedule.
std::vector<Timestamp> arrivalsOf(History& history, std::vector<RunInfo> nights) {
  const auto timeOf = [&](const RunInfo& run) { return history.isNightly() ? run.start : run.end; };
  if (nights.size() == trendNights && timeOf(nights.back()) - timeOf(nights[0]) < scheduleSpan)
    nights = history.source().nights(mostNights);
  std::vector<Timestamp> arrivals(nights.size());
  std::ranges::transform(nights, arrivals.begin(), timeOf);
  return arrivals;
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

SourceStatus statusOf(History& history) {
  DigestedNights last = lastNights(history, trendNights);
  SourceStatus status{.nights = std::move(last.nights), .trends = trendsOf(history, last.digests)};
  std::vector<Timestamp> arrivals;
  if (history.isNightly())
    arrivals = readNights(history, status);
  if (arrivals.empty())
    arrivals = arrivalsOf(history, status.nights);
  status.lastNight = arrivals.empty() ? 0 : std::ranges::max(arrivals);
  status.lastSignOfLife = std::max(status.lastSignOfLife, status.lastNight);
  const Timestamp retirement = readRetirement(history.database(), history.reference());
  status.retired = retirement != 0 && retirement >= status.lastSignOfLife;
  status.due = status.retired ? 0 : dueAfter(arrivals);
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
