// Three-way merges of trees in our own bare clone. They need no checkout, and no identity or
// setting of the user's.
#pragma once

#include "harness/toolchain/repository.h"

namespace nightjar {

struct TreeMerge {
  /// With conflict markers, unless it is clean.
  std::string tree;
  Strings conflicts;
  /// Conflicts that were settled for the first side, because they lie outside `paths`.
  Strings keptFiles;

  bool isClean() const { return conflicts.empty(); }
};

/// Merges two commits. Without `paths`, no file is outside them.
TreeMerge mergeCommits(const Repository& repository, const std::string& first,
                       const std::string& second, const Strings& paths);

/// Applies the change from the commit `from` to the tree `to` on the tree `onto`, which is the
/// first side. A commit may stand for its tree.
TreeMerge carryChange(const Repository& repository, const std::string& from, const std::string& to,
                      const std::string& onto, const Strings& paths);

/// `tree`, with the named files as `source` has or lacks them.
std::string replaceFiles(const Repository& repository, const std::string& tree,
                         const std::string& source, const Strings& files);

/// The files under `paths` in which two trees differ.
Strings changedFiles(const Repository& repository, const std::string& one, const std::string& other,
                     const Strings& paths);

struct Signature {
  std::string who = "Nightjar <nightjar@localhost>";
  std::int64_t date = 0;
};

/// The same arguments always give the same commit.
std::string writeCommit(const Repository& repository, const std::string& tree,
                        const std::string& parent, const std::string& message,
                        const Signature& signature = {});

} // namespace nightjar
