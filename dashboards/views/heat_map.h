// Tests by nights: how each moved against the last night that measured it.
#pragma once

#include "dashboards/views/history.h"
#include "dashboards/views/name_filter.h"

namespace nightjar::views {

enum class Heat { Same, Worse, Better, Failed, Missing };

std::string_view nameOf(Heat heat);

struct HeatCell {
  double value = NAN;
  double change = NAN;
  Heat heat = Heat::Missing;
};

struct HeatRow {
  std::string test;
  std::vector<HeatCell> cells;
};

struct HeatMap {
  std::vector<RunInfo> nights;
  Metrics metrics;
  /// Nothing if no night has a value.
  std::optional<Metric> metric;
  /// Tests that fail now, those that have failed, and then by the largest significant change.
  std::vector<HeatRow> rows;
};

/// Without a `metric`, of the main one.
HeatMap makeHeatMap(History& history, const std::string& metric, std::size_t nights,
                    const NameFilter& tests);

} // namespace nightjar::views
