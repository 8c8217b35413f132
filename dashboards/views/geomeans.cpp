#include "dashboards/views/geomeans.h"

#include "harness/support/error.h"
#include "harness/support/log.h"

#include <algorithm>

namespace nightjar::views {
namespace {

/// Of the last of the snapshots.
RunDigest digest(std::span<const std::shared_ptr<const Snapshot>> nights,
                 const Catalogue& catalogue) {
  struct Sums {
    double steps = 0;
    double levels = 0;
    int chained = 0;
    int live = 0;
    bool measured = false;
  };
  const Snapshot& night = *nights.back();
  std::vector<Sums> byMetric(catalogue.metrics.size());
  for (std::uint32_t series = 0; series < catalogue.series.size(); ++series) {
    const double now = night.soundCell(series, catalogue).value;
    double last = NAN;
    for (std::size_t i = nights.size() - 1; i-- > 0 && !(last > 0);)
      last = nights[i]->soundCell(series, catalogue).value;
    Sums& sums = byMetric[catalogue.series[series].metric];
    if (now > 0 || last > 0) {
      sums.levels += std::log(now > 0 ? now : last);
      ++sums.live;
    }
    if (last > 0) {
      sums.steps += now > 0 && now != last ? std::log(now) - std::log(last) : 0;
      ++sums.chained;
    }
    sums.measured = sums.measured || now > 0;
  }

  RunDigest made;
  made.failures = std::ranges::count(night.states, TestState::Failed);
  made.tests = made.failures + std::ranges::count(night.states, TestState::Passed);
  for (std::size_t metric = 0; metric < byMetric.size(); ++metric)
    if (const Sums& sums = byMetric[metric]; sums.measured)
      made.geomeans.push_back({catalogue.metrics[metric], sums.steps / std::max(sums.chained, 1),
                               sums.levels / sums.live});
  return made;
}

} // namespace

std::vector<RunDigest> digestsOf(History& history, std::span<const RunInfo> nights,
                                 std::size_t first) {
  constexpr std::size_t batch = 32;
  const auto startOf = [](std::size_t night) { return night - std::min(night, lookBack); };
  const auto stampAt = [&](std::size_t night) {
    return stampOf(nights.subspan(startOf(night), night + 1 - startOf(night)));
  };
  std::vector<Id> ids;
  for (const RunInfo& night : nights.subspan(first))
    ids.push_back(night.id);
  SummaryStore store(history.database(), history.reference());
  std::map<Id, RunDigest> stored = store.digests(ids);
  const auto isCurrent = [&](std::size_t night) {
    const auto found = stored.find(nights[night].id);
    return found != stored.end() && found->second.stamp == stampAt(night);
  };

  std::vector<RunDigest> digests;
  for (std::size_t night = first; night < nights.size();) {
    if (isCurrent(night)) {
      digests.push_back(std::move(stored[nights[night++].id]));
      continue;
    }
    std::size_t end = night + 1;
    while (end < nights.size() && end - night < batch && !isCurrent(end))
      ++end;
    const std::size_t base = startOf(night);
    const Snapshots read = history.snapshots(nights.subspan(base, end - base));
    std::vector<RunDigest> made;
    for (; night < end; ++night) {
      made.push_back(
          digest(std::span(read.runs).subspan(startOf(night) - base, night + 1 - startOf(night)),
                 *read.catalogue));
      made.back().run = nights[night].id;
      made.back().stamp = stampAt(night);
    }
    try {
      store.save(made);
    } catch (const Fault& fault) {
      log::warning("geomeans cannot be kept, so they are slow to show: {}", fault.what());
    }
    digests.insert(digests.end(), made.begin(), made.end());
  }
  return digests;
}

DigestedNights lastNights(History& history, std::size_t count) {
  DigestedNights last{history.source().nights(count + lookBack)};
  const std::size_t first = last.nights.size() - std::min(count, last.nights.size());
  last.digests = digestsOf(history, last.nights, first);
  last.nights.erase(last.nights.begin(), last.nights.begin() + static_cast<std::ptrdiff_t>(first));
  return last;
}

Metrics metricsOf(const History& history, std::span<const RunDigest> digests) {
  Metrics metrics;
  for (const Metric& metric : history.metrics())
    if (std::ranges::any_of(digests,
                            [&](const RunDigest& one) { return one.find(metric.name) != nullptr; }))
      metrics.push_back(metric);
  return metrics;
}

std::vector<double> chainGeomeans(std::span<const RunDigest> digests, std::string_view metric) {
  std::vector<double> values(digests.size(), NAN);
  double level = NAN;
  for (std::size_t i = digests.size(); i-- > 0;) {
    if (const RunDigest::Geomean* geomean = digests[i].find(metric)) {
      level = std::isnan(level) ? geomean->level : level;
      values[i] = std::exp(level);
      level -= geomean->step;
    }
  }
  return values;
}

} // namespace nightjar::views
