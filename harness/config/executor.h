// Where builds and measurements run: the key `executor` and the table [slurm].
#pragma once

#include "harness/config/toml_table.h"

namespace nightjar {

/// What one kind of Slurm job asks for.
struct SlurmNeeds {
  std::string partition;
  std::string constraint;
  /// For a job that is not timed; 0 for a whole node.
  int cpus = 0;
  /// For sbatch.
  Strings options;
};

struct SlurmSettings {
  SlurmNeeds measuring;
  SlurmNeeds building;
  /// How many revisions a bisection may build at once.
  int parallelBuilds = 7;
  /// How long a job may wait in the queue.
  double waitSeconds = 12 * 3600;
};

/// Nothing for the local executor.
std::optional<SlurmSettings> readExecutor(const TomlTable& root);

} // namespace nightjar
