// What a night and its worker on a Slurm node say to each other. Both run the same executable.
#pragma once

#include "harness/runner/workbench.h"
#include "harness/support/process.h"

namespace nightjar {

struct WorkerProblem {
  std::string text;
  bool isInputError = false;
};

/// A file in a compiler's live folder, and what it holds. That folder is renamed from one revision
/// to the next, and a network file system may show a node the old one for a while.
struct Witness {
  Path file;
  std::string text;
};

/// One of the parts is set.
struct Letter {
  // To the worker.
  std::optional<Command> recipe;
  std::optional<Assignment> assignment;
  /// With either of those.
  Witness witness;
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
