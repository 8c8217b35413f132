// The revert of one commit, as git objects in our own clone.
#pragma once

#include "harness/toolchain/repository.h"

namespace nightjar {

struct RevertedTree {
  enum class Kind { Applied, Conflict, AlreadyGone } kind;
  /// If applied: a commit on top of the base. The same revert always gives the same commit.
  std::string commit;
  /// If not: the files in conflict.
  Strings conflicts;
};

/// Takes back what `culprit` changed against its first parent. Outside `paths`, a conflict is
/// settled for the base, and what is left of the change does not keep it from being gone.
RevertedTree applyRevert(const Repository& repository, const std::string& base,
                         const std::string& culprit, const Strings& paths = {});

/// The commit under which `tree`, a revert of `culprit` on top of `base`, is built and measured.
std::string trialCommit(const Repository& repository, const std::string& tree,
                        const std::string& base, const std::string& culprit);

} // namespace nightjar
