// What in the history or the policy keeps a recommended revert from leaving our clone.
#pragma once

#include "harness/runner/runner.h"

namespace nightjar {

/// Why the regression's revert may neither be pushed nor landed now; empty if nothing forbids it.
std::string whyNotPublish(Runner& runner, const Regression& regression, const Revert& revert);

/// Why a person should decide on landing it all the same; empty if none needs to.
std::string whyLeaveToPeople(Runner& runner, const Regression& regression, const Revert& revert);

} // namespace nightjar
