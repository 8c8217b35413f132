// Measures what a revert does: every job of the compiler, with and without it.
#pragma once

#include "harness/runner/runner.h"

namespace nightjar {

struct Trial {
  /// One line for each change of the regression.
  Strings cured;
  Strings notCured;
  /// Noisy changes on which the measurements could not decide.
  Strings undecided;
  /// Tests that fail with the revert and not without it.
  Strings broken;
  /// Counts and sizes that the revert makes worse, since the culprit had improved them.
  Strings slowed;
  /// Jobs that could not be run.
  Strings unchecked;

  bool verified() const {
    return !cured.empty() && notCured.empty() && broken.empty() && unchecked.empty();
  }
  /// What was found, under headings; empty parts are left out.
  std::string describe() const;
};

/// Whether every change can be read at `revision`, or some other failure stands in the way.
bool isObservable(Runner& runner, const Regression& regression, const std::string& revision);

Trial tryRevert(Runner& runner, const Regression& regression, const std::string& base,
                const std::string& reverted);

} // namespace nightjar
