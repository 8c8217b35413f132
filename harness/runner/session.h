// One pass over some programs with one build of a compiler, in three phases:
//
//   compile   alone if timed, else in parallel
//   count     programs and sampled compiles, in parallel
//   time      alone
//
// Nothing runs beside timed work. A native program's own run decides its status; counting it under
// QEMU comes second and can only add a number.
#pragma once

#include "harness/measure/driver.h"
#include "harness/measure/execution.h"
#include "harness/runner/plan.h"
#include "harness/store/run_store.h"
#include "harness/support/places.h"

#include <functional>
#include <mutex>

namespace nightjar {

/// A program as one compiler compiled it.
struct Compiled {
  ScratchFolder folder;
  /// Status, hashes, files, and the metrics of compiling.
  Result result;

  Path executable() const { return folder.path() / "program"; }
};

struct SessionSetting {
  const Job& job;
  const Build& build;
  const Plan& plan;
  const MeasureSettings& settings;
  /// "job revision", for progress.
  std::string title;
  /// Part of every count's key: the surroundings and the epoch.
  std::string countContext;
  RunStore& store;
  std::function<const Counter&(const Strings& emulator)> counterFor;
};

class Session {
public:
  struct Item {
    const Program* program;
    /// Filled in by measure(), unless the caller has one from before.
    std::shared_ptr<Compiled> compiled;
    Result result;
  };

  Session(SessionSetting setting, std::vector<Item>& items);

  /// Fills in the items' results, and returns the counts that were taken.
  std::vector<KnownCount> measure();

private:
  using Task = std::function<void()>;

  void compile();
  void link(Item& item, const std::vector<Driver::Step>& steps) const;
  void planRunCount(Item& item, std::vector<Task>& tasks);
  void planCompileCount(Item& item, std::vector<Task>& tasks);
  void sumCompileCount(Item& item) const;
  void time(Item& item, int repeats) const;
  std::optional<KnownCount> knownCount(const std::string& key) const;
  void remember(KnownCount count);
  void runAll(const std::vector<Task>& tasks, bool alone) const;
  void report(std::string_view doing, const std::string& what) const;

  SessionSetting setting_;
  std::vector<Item>& items_;
  std::optional<Driver> driver_;
  std::mutex mutex_;
  std::vector<KnownCount> counts_;
};

} // namespace nightjar
