// The geomean of all tests, night by night.
//
// A plain geomean jumps whenever a test is added, dropped or fails. This one is chained: each night
// moves it by the ratios of its series to their last values, and a series that is missing or failed
// stands still for up to ten nights. The chain hangs from the plain geomean of the newest night.
#pragma once

#include "dashboards/views/history.h"

namespace nightjar::views {

/// How many nights before its own a digest depends on.
constexpr std::size_t lookBack = 10;

/// Of nights[first] and all after it. Those that are missing or out of date are made and stored.
std::vector<RunDigest> digestsOf(History& history, std::span<const RunInfo> nights,
                                 std::size_t first = 0);

struct DigestedNights {
  std::vector<RunInfo> nights;
  std::vector<RunDigest> digests;
};

DigestedNights lastNights(History& history, std::size_t count);

/// Those that have a geomean in any of the digests.
Metrics metricsOf(const History& history, std::span<const RunDigest> digests);

/// One for each digest; NaN where the night has no value of the metric.
std::vector<double> chainGeomeans(std::span<const RunDigest> digests, std::string_view metric);

} // namespace nightjar::views
