// Two runs side by side, series by series. They may be of different machines, suites or jobs.
#pragma once

#include "harness/store/source.h"

namespace nightjar::server {

/// What one run has of a series.
struct Summary {
  /// 0 if it has nothing.
  std::size_t count = 0;
  /// Real: the median of the finite samples, or NaN. Status: the first that is no pass, else a
  /// pass. Hash: the first, as an index into the set's hashes.
  double value = 0;
  /// Real: of the finite samples.
  double lowest = 0;
  double highest = 0;
};

/// Its texts and its metric lie in the compared sets.
struct ComparedSeries {
  std::string_view test;
  const MetricSchema* metric = nullptr;
  std::string_view method;
  Summary before;
  Summary after;

  /// As a fraction of the value before. Not finite unless both runs have a number, and 0 if it is
  /// the same.
  double change() const;
};

/// Each set has one run. The series of `after` come first and in its order, then those that only
/// `before` has. Series pair up if test, metric, its type and method are the same.
std::vector<ComparedSeries> compareRuns(const SeriesSet& before, const SeriesSet& after);

} // namespace nightjar::server
