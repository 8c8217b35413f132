// Reverts as git objects in our own clone. No checkout is needed, and no identity of the user's.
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

/// Takes back what `culprit` changed against its first parent.
RevertedTree applyRevert(const Repository& repository, const std::string& base,
                         const std::string& culprit);

/// A mail for `git am` with the change of `commit` and the given message.
std::string formatPatch(const Repository& repository, const std::string& commit,
                        const std::string& message);

} // namespace nightjar
