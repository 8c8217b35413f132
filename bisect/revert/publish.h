// Takes a tested revert as far as the config allows: landing it, or else pushing its branch and
// opening a pull request.
//
// No step is taken twice. Each is stored as started before it is taken. After a kill, the remote
// tells whether a push arrived. Nothing can tell that of the pull request's command, so it is run
// again only on request.
#pragma once

#include "harness/runner/runner.h"

namespace nightjar {

struct Publishing {
  /// Whether this process tested the revert. If not, the config may have changed since, and it is
  /// tested again before it lands.
  bool justTested = false;
  /// Run a pull request's command again whose end is not known.
  bool retry = false;
};

/// If the branch has moved on, the revert is tested again there and stored. A step that fails is
/// stored too, and is a Fault once the other steps have been tried.
void publishRevert(Runner& runner, Regression& regression, Publishing publishing);

/// Whether we have landed the culprit's revert. A landing that was cut short is looked for at the
/// compiler's tip.
bool hasLanded(Runner& runner, const Regression& regression);

} // namespace nightjar
