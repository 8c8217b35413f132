// Two runs of any sources, with each change judged against the noise of its series.
#pragma once

#include "dashboards/views/history.h"
#include "harness/store/explanation.h"

namespace nightjar::views {

struct ChosenRun {
  History* history = nullptr;
  RunInfo run;
};

struct ComparedTest {
  std::string test;
  double before = NAN;
  double after = NAN;
  /// Empty if either side lacks the series.
  Judgement judgement;
};

struct MetricSummary {
  Metric metric;
  /// The change of the geomean of the tests that passed on both sides, with its interval.
  double geomean = NAN;
  double low = NAN;
  double high = NAN;
  /// The tests that changed significantly.
  std::size_t worse = 0;
  std::size_t better = 0;
};

/// A status is empty where the run lacks the test.
struct StatusChange {
  std::string test;
  std::string before;
  std::string after;
  std::string detail;
};

struct RunComparison {
  std::vector<MetricSummary> metrics;
  /// That of the rows; nothing if neither run has a value.
  std::optional<Metric> metric;
  /// Significant ones first, from the worst to the best. No test that failed is among them.
  std::vector<ComparedTest> rows;
  /// New failures, then mended ones, then those that stay.
  std::vector<StatusChange> failures;
};

/// Without a `metric`, the rows are of the main one.
RunComparison compare(const ChosenRun& before, const ChosenRun& after, const std::string& metric);

struct ComparedPart {
  std::string name;
  /// By metric.
  std::map<std::string, BeforeAfter> amounts;
};

/// Both with the largest difference first. Only the nightly's runs have any.
std::vector<ComparedPart> compareFiles(const ChosenRun& before, const ChosenRun& after,
                                       const std::string& test);
std::vector<ComparedPart> compareFunctions(const ChosenRun& before, const ChosenRun& after,
                                           const std::string& test);

} // namespace nightjar::views
