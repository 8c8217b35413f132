// The Slurm executor. Every build is a job. Measurements that follow one another share a job, so
// that the samples of a comparison come from one node, and that job ends before a build begins.
//
// All measurements are taken on one kind of node: the same processor, kernel and Slurm features.
// The kind is remembered from night to night, and changes only when no node of it is left.
#pragma once

#include "harness/runner/workbench.h"
#include "harness/slurm/allocation.h"
#include "harness/support/stopwatch.h"
#include "harness/toolchain/build_hosts.h"

#include <mutex>

namespace nightjar {

class Cluster : public BuildHosts {
public:
  /// Ends the jobs that a killed nightjar left. The state folder must be locked.
  Cluster(SlurmSettings settings, const Path& stateFolder);

  Outcome runRecipe(const Command& command, const std::string& title) override;
  unsigned mostBuilds() const override { return settings_.parallelBuilds; }
  unsigned vacancies() override;

  /// The kind of node that measures. The first call takes a job to find out.
  const Machine& machine();
  bool knowsMachine() const { return machine_.has_value(); }
  Measured measure(const Assignment& assignment, const MeasureSettings& settings,
                   const CountFinder& findCount);
  /// Gives back the node that measures.
  void release();

private:
  slurm::Allocation& measuringNode(bool alone);
  std::string kindOf(const slurm::Greeting& greeting, const std::vector<slurm::Node>& nodes) const;
  void saveKind() const;

  SlurmSettings settings_;
  std::string jobName_;
  Path jobs_;
  Path kindFile_;
  /// The kind that is wanted, and the nodes that have proved to be of another.
  std::string kind_;
  Strings otherNodes_;
  std::optional<Machine> machine_;

  std::mutex mutex_;
  std::optional<slurm::Allocation> measuring_;
  /// By the title of a build.
  std::map<std::string, Strings> failedOn_;
  bool measuresAlone_ = false;
  Stopwatch resting_;
};

} // namespace nightjar
