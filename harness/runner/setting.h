// What the two kinds of session share: what they are told, and how they fill in a result.
#pragma once

#include "harness/measure/counter.h"
#include "harness/measure/program.h"
#include "harness/runner/plan.h"
#include "harness/store/run_store.h"
#include "harness/toolchain/build.h"

#include <functional>

namespace nightjar {

struct Measured {
  Results results;
  /// Those that were taken, not found.
  std::vector<KnownCount> counts;
};

using CountFinder = std::function<std::optional<KnownCount>(const std::string& key)>;

struct SessionSetting {
  const Job& job;
  const Build& build;
  const Plan& plan;
  const MeasureSettings& settings;
  /// "job revision", for progress.
  std::string title;
  /// Part of every count's key: the surroundings and the epoch.
  std::string countContext;
  const CountFinder& findCount;
  std::function<const Counter&(const Strings& emulator)> counterFor;

  /// For work that is not timed.
  unsigned threads() const;
  /// Timed runs of each program.
  int repeats() const;
  void report(std::string_view doing, const std::string& what) const;
  std::optional<KnownCount> knownCount(const std::string& key) const;
  std::string compileCountKey(const Program& program, const std::string& inputsKey,
                              const std::string& file, const Counter& counter) const;
};

/// Of what is loaded, with the shared libraries that the executable brings along.
std::string executableHash(const Path& executable);
FileResult describeObject(const std::string& source, const Path& object);
/// Adds the metrics of size, compile time and memory that the result's files have.
void sumFiles(Result& result);
/// The stored count of a benchmark is in thousandths, since one iteration may take a few only.
void takeRunCount(Result& result, const KnownCount& known, const Program& program,
                  const Counter& counter);

} // namespace nightjar
