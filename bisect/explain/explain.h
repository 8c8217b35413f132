// `nightjar explain`: from a change between two revisions to the file, function and pass behind it.
//
// Both compilers build the program again, and their work is mixed ever more finely: objects, then
// functions, then passes. Nothing is blamed that an experiment has not confirmed. A step that
// cannot be done says why, and the others go on.
#pragma once

#include "harness/runner/runner.h"
#include "harness/store/explanation.h"

namespace nightjar {

struct ExplainOptions {
  /// For the experiments on one change. Reducing gets as much again.
  double seconds = 1800;
  /// Shrink the source of a compiler crash with C-Vise.
  bool reduce = false;
  /// Only changes that match; anything if empty.
  std::string job;
  std::string test;
  std::string metric;
};

/// Needs no stored regression, and does not store its result. Of `change` it reads the metric and
/// both revisions, and for a flaky failure the rates.
Explanation explainChange(Runner& runner, const Job& job, const Program& program,
                          const Change& change, const ExplainOptions& options = {});

/// Explains the worst change of each kind (failure, run, compile, size), and stores the results.
Explanations explainRegression(Runner& runner, const Regression& regression,
                               const ExplainOptions& options);

/// For a night: explains the worst change of a regression that has a culprit and no explanation
/// yet. With 0 seconds it does nothing.
void explainNewCulprit(Runner& runner, const Regression& regression, double seconds = 120);

} // namespace nightjar
