// A planned revert in the forms that are handed over: a commit with a full message, on a branch of
// our clone, and the same as a mail for `git am`.
#pragma once

#include "bisect/revert/revert_plan.h"
#include "harness/store/revert.h"
#include "harness/toolchain/compiler.h"

namespace nightjar {

/// As planRevert(), but if the tip builds and the revert does not, it also looks for the commits
/// that need the culprit to build. The `known` ones of an earlier plan are tried first. Where that
/// fails, the plan that does not build is returned.
RevertPlan planBuildingRevert(Compiler& compiler, const std::string& tip,
                              const std::string& culprit, const Strings& known = {});

/// A revert that has not been tried yet, or that says why there is none.
Revert revertOf(const RevertPlan& plan, const std::string& tip);

struct Grounds {
  std::string culprit;
  /// What the culprit made worse, a line each.
  Strings changes;
  /// A command that shows it; may be empty.
  std::string reproduction;
};

/// Gives a revert that has been tried and judged its report, commit, patch and branch.
void handOver(Compiler& compiler, const RevertPlan& plan, const Grounds& grounds,
              const std::string& branch, Revert& revert);

/// Makes the branch point at the revert's commit, or removes it if there is none.
void updateBranch(const Repository& repository, const std::string& branch, const Revert& revert);

/// Writes the patch if the file is missing or old.
Path writePatchFile(const Revert& revert, const Path& stateFolder, const std::string& name);

} // namespace nightjar
