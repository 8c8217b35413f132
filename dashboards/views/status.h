// How a source is doing: its last night, whether the next is late, and where its geomeans are
// going.
#pragma once

#include "dashboards/views/history.h"
#include "dashboards/views/schedule.h"

namespace nightjar::views {

struct Trend {
  Metric metric;
  /// As multiples of the first; NaN for a night that has none.
  std::vector<double> values;
};

struct SourceStatus {
  /// The last 30.
  std::vector<RunInfo> nights;
  /// Of the last of them.
  std::size_t tests = 0;
  std::size_t failures = 0;
  bool buildFailed = false;

  /// 0 for never.
  Timestamp lastNight = 0;
  /// Nights that did not get through count too.
  Timestamp lastSignOfLife = 0;
  /// Then it is never due.
  bool retired = false;
  Timestamp due = 0;
  bool overdue = false;
  bool running = false;
  /// Why the last night did not get through.
  std::string error;
  std::vector<Trend> trends;
};

SourceStatus statusOf(History& history);

} // namespace nightjar::views
