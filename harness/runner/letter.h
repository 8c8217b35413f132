// What a night and its worker on a Slurm node say to each other. Both run the same executable.
#pragma once

#include "harness/runner/workbench.h"
#include "harness/support/process.h"

namespace nightjar {

struct WorkerProblem {
  std::string text;
  bool isInputError = false;
};

/// One of the parts is set.
struct Letter {
  // To the worker.
  std::optional<Command> recipe;
  std::optional<Assignment> assignment;
  /// With the assignment.
  MeasureSettings settings;
  /// Answers `countKey`, and is missing if there is none.
  std::optional<KnownCount> count;

  // From the worker.
  std::optional<std::string> countKey;
  std::optional<guard::Report> report;
  std::optional<Measured> measured;
  std::optional<WorkerProblem> problem;
};

std::string packLetter(const Letter& letter);
Letter unpackLetter(const std::string& bytes);

} // namespace nightjar
