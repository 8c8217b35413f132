// One series over any number of runs: from the strips of older runs, where there are some, and from
// the runs themselves for the rest. summary_store.h says why.
#pragma once

#include "dashboards/views/history.h"

#include <functional>

namespace nightjar::views {

struct SeriesPoint {
  double value = NAN;
  /// The least and greatest sample; NaN if the value comes from a strip.
  double low = NAN;
  double high = NAN;
};

struct SeriesValues {
  /// By method, each with a point for each run. The value of a status is 1 for a failure.
  std::map<std::string, std::vector<SeriesPoint>> points;
  /// Whether the test failed, for each run.
  std::vector<bool> failed;
};

class SeriesReader {
public:
  /// The runs must outlive it.
  SeriesReader(History& history, std::span<const RunInfo> runs);

  SeriesValues read(const std::string& test, const Metric& metric);

private:
  /// Calls `take` with the strip, the run's place in its block, and the run's in `runs_`.
  void readStrips(std::int64_t key,
                  const std::function<void(const Strip&, std::size_t, std::size_t)>& take);

  History& history_;
  std::span<const RunInfo> runs_;
  /// By block: pairs of those two places.
  std::map<Id, std::vector<std::pair<std::size_t, std::size_t>>> covered_;
  std::vector<std::size_t> uncovered_;
};

/// Makes blocks of the runs that have none, and drops those that are mostly out of date. It asks
/// `goOn` before each.
void updateBlocks(History& history, const std::function<bool()>& goOn);

} // namespace nightjar::views
