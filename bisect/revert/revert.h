// From a culprit to a tested patch.
#pragma once

#include "harness/formats/report.h"
#include "harness/runner/runner.h"

namespace nightjar {

/// Applies the revert of the culprit at the tip, measures it, and writes the patch.
Revert prepareRevert(Runner& runner, const Regression& regression);

/// Whether the tip has nothing left of the culprit's change.
bool isAlreadyReverted(Compiler& compiler, const std::string& culprit);

/// A regression with what is needed to show it. Its patch file is written if it is missing or old:
/// the database has the patch, and the file is only a copy.
RegressionReport reportOn(Regression regression, RunStore& runs, const Path& stateFolder);

} // namespace nightjar
