// From a regression's culprit to a tested patch.
#pragma once

#include "harness/formats/report.h"
#include "harness/runner/runner.h"

namespace nightjar {

/// Applies the revert of the culprit at `tip`, measures and judges it, and writes its commit and
/// branch in our clone.
Revert prepareRevert(Runner& runner, const Regression& regression, const std::string& tip);

/// Whether the stored revert was tested at `tip`, and our clone still has its commit. If so, its
/// branch is put back where it belongs.
bool refreshBranch(Runner& runner, const Regression& regression, const std::string& tip);

/// What follows the prefix in the name of the revert's branch.
std::string branchSuffix(const Runner& runner, const Regression& regression);

/// Whether the tip has nothing left of the culprit's change to the compiler.
bool isAlreadyReverted(Compiler& compiler, const std::string& culprit);

/// A regression with what is needed to show it. Its patch file is written if it is missing or old:
/// the database has the patch, and the file is only a copy.
RegressionReport reportOn(Regression regression, RunStore& runs, const Path& stateFolder);

} // namespace nightjar
