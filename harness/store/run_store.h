// Runs and what they measured. A run is stored in one transaction, whole or not at all.
#pragma once

#include "harness/config/config.h"
#include "harness/measure/result.h"
#include "harness/store/connection.h"
#include "harness/toolchain/revision.h"

namespace nightjar {

struct Machine {
  std::string name;
  std::string description;
};

/// An exact count, under the hash of all that it depends on.
struct KnownCount {
  std::string key;
  Count count;
  std::string outputHash;
  bool reusable = true;
};

struct Run {
  const Job& job;
  std::string revision;
  std::string purpose;
  Results results;
  std::vector<KnownCount> counts;
};

class RunStore {
public:
  RunStore(Connection& database, Machine machine)
      : database_(database), machine_(std::move(machine)) {}

  const Machine& machine() const { return machine_; }
  /// The runs from now on are another machine's.
  void setMachine(Machine machine) {
    machine_ = std::move(machine);
    machineId_ = 0;
  }
  std::int64_t jobId(const Job& job);

  int epoch(const std::string& compiler);
  /// Keeps every stored result of the compiler from being used again.
  void beginEpoch(const std::string& compiler);

  void addRevision(const std::string& compiler, const Revision& revision);
  std::optional<Revision> findRevision(const std::string& compiler, const std::string& id);

  /// The revision must have been added.
  void addRun(const Run& run);
  /// For each test, the newest result in its given context that has all of `aspects`.
  Results findResults(const Job& job, const std::string& revision,
                      const std::map<std::string, std::string>& contexts, Aspects aspects);
  /// The revisions of the compiler that `nightjar run` measured, newest in history first.
  Strings revisionsRunByHand(const std::string& compiler);

  /// Without its functions; nothing if it may not be used again.
  std::optional<KnownCount> findCount(const std::string& key);
  std::map<std::string, std::uint64_t> functionCounts(const std::string& key);

private:
  void addCount(const KnownCount& known);
  void addResult(std::int64_t run, std::int64_t job, const Result& result);
  void loadDetails(std::int64_t run, Result& result);
  std::int64_t machineId();

  Connection& database_;
  Machine machine_;
  std::int64_t machineId_ = 0;
};

} // namespace nightjar
