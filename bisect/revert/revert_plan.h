// Which commits have to go with a culprit, so that its revert applies at the tip.
//
// The history is replayed without the culprit: the revert is carried from commit to commit, and a
// commit past which it cannot be carried depends on it and is left out too. Such a commit is found
// by halving, so each costs a logarithmic number of merges, and commits that merely touch the same
// files stay. The outcome is one commit, since the states in between would be untested.
#pragma once

#include "harness/config/config.h"
#include "harness/toolchain/repository.h"

#include <functional>

namespace nightjar {

struct RevertPlan {
  /// A trial commit on top of the tip; empty if there is no revert.
  std::string commit;
  /// Oldest first.
  Strings dependents;
  /// Merges among those, of which only the resolution of conflicts is taken back.
  Strings resolutions;
  Strings keptFiles;
  /// If there is no revert: why, and in which files the culprit's alone conflicts.
  std::string obstacle;
  Strings conflicts;
};

/// Whether `reverted`, which lacks the culprit and `dependents` and is otherwise the commit `base`,
/// will do. This finds commits that need the culprit without touching its lines.
using Acceptance = std::function<bool(const std::string& base, const std::string& reverted,
                                      const Strings& dependents)>;

RevertPlan planRevert(const Repository& repository, const CompilerConfig& config,
                      const std::string& tip, const std::string& culprit,
                      const Acceptance& accepts = {});

/// The commits that lead from `older` to its descendant `newer`, both included, by first parents
/// wherever that is possible.
Strings descent(const Repository& repository, const std::string& older, const std::string& newer);

} // namespace nightjar
