// A run cut down to one value a series, in arrays that all runs of its source index alike. A heat
// map or the noise of 5,000 series is then a walk over a few dozen arrays, with no name looked up.
#pragma once

#include "harness/store/source.h"

#include <cmath>
#include <unordered_map>

namespace nightjar::views {

/// Numbers the tests and series of a source. It only grows, so a later one serves earlier
/// snapshots.
struct Catalogue {
  struct Entry {
    std::uint32_t test = 0;
    /// An index into `metrics`.
    std::uint32_t metric = 0;
    std::string method;
  };

  Strings tests;
  Strings metrics;
  std::vector<Entry> series;
  /// By test.
  std::vector<std::vector<std::uint32_t>> seriesOfTest;
  std::unordered_map<std::string, std::uint32_t> testNumbers;

  std::optional<std::uint32_t> findTest(const std::string& name) const;
  std::optional<std::uint32_t> findSeries(std::uint32_t test, std::string_view metric,
                                          std::string_view method) const;
};

struct Cell {
  /// The median of the finite samples.
  double value = NAN;
  /// Its standard error as a fraction of it; 0 with one sample.
  float error = 0;
  std::uint32_t samples = 0;

  bool exists() const { return samples > 0; }
};

/// `room` is for working in; it is left with the finite samples, sorted.
Cell cellOf(std::span<const double> samples, std::vector<double>& room);

enum class TestState : char { Absent, Passed, Failed };

/// Whether samples of a metric of the type Status hold a failure that was not expected.
bool hasFailure(std::span<const double> statuses);

struct Snapshot {
  /// By series and by test; both may end early.
  std::vector<Cell> cells;
  std::vector<TestState> states;

  Cell cell(std::uint32_t series) const { return series < cells.size() ? cells[series] : Cell(); }
  TestState state(std::uint32_t test) const {
    return test < states.size() ? states[test] : TestState::Absent;
  }
  /// Nothing if its test failed: a program that crashes is not a fast one.
  Cell soundCell(std::uint32_t series, const Catalogue& catalogue) const {
    return state(catalogue.series[series].test) == TestState::Failed ? Cell() : cell(series);
  }
};

/// One for each run of the set. If it has anything new, `catalogue` is replaced by a longer one.
std::vector<Snapshot> snapshotsOf(const SeriesSet& set,
                                  std::shared_ptr<const Catalogue>& catalogue);

} // namespace nightjar::views
