// Slurm's own commands. Slurm does all the scheduling; we only ask and tell it.
#pragma once

#include "harness/config/executor.h"

namespace nightjar::slurm {

struct Request {
  const SlurmNeeds& needs;
  /// For `squeue`: what the job is for.
  std::string comment;
  /// Whatever `needs` says of processors.
  bool wholeNode = false;
  Strings excludedNodes;
};

struct Node {
  std::string name;
  /// Sorted, with commas between.
  std::string features;
  int processors = 0;
  /// 0 on a node that takes no jobs.
  int idleProcessors = 0;
  /// False if it is down or drained.
  bool isUp = true;
};

/// The nodes of the partition that meet the constraint, as far as it is only names, & and |.
std::vector<Node> listNodes(const SlurmNeeds& needs);
/// How many such jobs could start right now.
unsigned countVacancies(const SlurmNeeds& needs);

/// Returns the job's id. Its output goes to `log` in the folder.
std::string submit(const Request& request, const std::string& name, const Path& folder,
                   const Strings& words);
/// PENDING, RUNNING and so on; empty once the job has left the queue, and nothing if Slurm does not
/// answer.
std::optional<std::string> stateOf(const std::string& id);
/// Cancels our jobs of that name, or just one of them, and waits a while until they have ended.
/// Returns whether they have.
bool cancel(const std::string& name, const std::string& id = "");

} // namespace nightjar::slurm
