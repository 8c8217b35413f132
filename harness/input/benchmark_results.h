// The JSON that a Google Benchmark program writes.
#pragma once

#include "harness/input/document.h"

#include <map>

namespace nightjar {

/// All repetitions of one benchmark. Means, deviations and complexity fits are derived from them
/// and are left out, and so are the zeros that stand in for the times of an error or a skip.
struct BenchmarkResult {
  struct Repetition {
    /// For one iteration, in seconds.
    double realSeconds = 0;
    double cpuSeconds = 0;
    double iterations = 0;
    /// items_per_second, bytes_per_second and the user's own. They may be NaN or infinite.
    std::map<std::string, double> counters;
  };

  std::string name;
  /// If the file holds only aggregates, the median alone, or else the mean.
  std::vector<Repetition> repetitions;
  bool fromAggregate = false;
  /// Whether any repetition reported an error, or was skipped, and what it said.
  bool failed = false;
  bool skipped = false;
  std::string message;
  std::size_t line = 0;
};

bool isBenchmarkResults(Value root);
/// In the order of their first entries.
std::vector<BenchmarkResult> readBenchmarkResults(Value root);
/// The same from a file's bytes. What cannot be read is an InputError that starts with `origin`.
std::vector<BenchmarkResult> readBenchmarkResults(std::string_view bytes,
                                                  const std::string& origin);

} // namespace nightjar
