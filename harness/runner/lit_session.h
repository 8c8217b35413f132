// A Session for the tests of one CMake project:
//
//   build   each test's own executables, one file at a time if timed
//   run     through lit, alone; this decides the status
//   count   through lit again with stand-ins, in parallel; this can only add a number
#pragma once

#include "harness/runner/setting.h"
#include "harness/suite/project_tree.h"

#include <mutex>

namespace nightjar {

class StandIns;

class LitSession {
public:
  /// `inputsKey` stands for the files that the job's flags bring in.
  LitSession(const SessionSetting& setting, ProjectTree& tree, std::string inputsKey);

  /// Adds the programs' results and counts to `run`.
  void measure(const Programs& programs, Measured& measured);

private:
  struct Item {
    const Program& program;
    const ProjectTree::Test& test;
    Result& result;
    bool hasCost = false;
  };

  void build();
  void describe(const Item& item, const std::map<std::string, double>& seconds) const;
  void time(Item& item, int repeats) const;
  void countCompiles();
  void countRuns();
  void countRun(const Item& item, const std::string& key, const Counter& counter,
                const StandIns& standIns);
  void addForeignStandIns(StandIns& standIns) const;
  void remember(KnownCount count);

  const SessionSetting& setting_;
  ProjectTree& tree_;
  std::string inputsKey_;
  std::vector<Item> items_;
  std::mutex mutex_;
  std::vector<KnownCount> counts_;
};

} // namespace nightjar
