// One pass over some programs with one build of a compiler, in three phases:
//
//   compile   alone if timed, else in parallel
//   count     programs and sampled compiles, in parallel
//   time      alone
//
// Nothing runs beside timed work. The own run of a native program or a benchmark decides its
// status; counting it under QEMU comes second and can only add a number.
#pragma once

#include "harness/measure/driver.h"
#include "harness/measure/execution.h"
#include "harness/runner/setting.h"
#include "harness/support/places.h"

#include <functional>
#include <mutex>

namespace nightjar {

/// A program as one compiler compiled it.
struct Compiled {
  ScratchFolder folder;
  /// Status, hashes, files, and the metrics of compiling.
  Result result;
  bool done = false;

  Path executable() const { return folder.path() / "program"; }
};

class Session {
public:
  struct Item {
    const Program* program;
    /// Stands for the files that the job's flags bring in.
    std::string inputsKey;
    /// Items that compile alike share one. measure() fills it in, unless it is from before.
    std::shared_ptr<Compiled> compiled;
    Result result;
  };

  Session(const SessionSetting& setting, std::vector<Item>& items);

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
  bool countDecidesStatus(const Item& item) const;
  void remember(KnownCount count);
  void runAll(const std::vector<Task>& tasks, bool alone) const;

  const SessionSetting& setting_;
  std::vector<Item>& items_;
  std::optional<Driver> driver_;
  std::mutex mutex_;
  std::vector<KnownCount> counts_;
};

} // namespace nightjar
