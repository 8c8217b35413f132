// Keeps an open regression true as the branch moves: closes it when it is gone, seeks its culprit
// again when history has been rewritten, and tests its revert at the new tip.
#pragma once

#include "harness/runner/runner.h"

namespace nightjar {

/// Whether the tip is known to be no worse than the revision before the change.
bool hasRecovered(Runner& runner, const Change& change, const std::string& tip);

/// Whether the regression is still there although its culprit's change no longer is. If so, its
/// changes are made to reach the tip, ready for assignBlame().
bool hasOutlivedCulprit(Runner& runner, Regression& regression);

/// Stores the regression if anything about it changes, and takes its revert as far as the config
/// allows. If it is the return of a closed regression, that one takes its place.
void followUp(Runner& runner, Regression& regression, bool withRevert);

struct RevertOptions {
  /// Push or land, if the config allows it.
  bool publish = true;
  /// Run a pull request's command again whose end is not known.
  bool retry = false;
};

/// `nightjar revert ID`. It closes a regression that turns out to be gone.
void revertAgain(Runner& runner, Regression& regression, const RevertOptions& options);

} // namespace nightjar
