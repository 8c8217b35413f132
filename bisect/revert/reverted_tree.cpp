#include "bisect/revert/reverted_tree.h"

#include "bisect/revert/tree_merge.h"
#include "harness/toolchain/git.h"

namespace nightjar {

RevertedTree applyRevert(const Repository& repository, const std::string& base,
                         const std::string& culprit, const Strings& paths) {
  const TreeMerge merge = carryChange(repository, culprit, culprit + "^", base, paths);
  if (!merge.isClean())
    return {RevertedTree::Kind::Conflict, "", merge.conflicts};
  if (changedFiles(repository, base, merge.tree, paths).empty())
    return {RevertedTree::Kind::AlreadyGone};
  return {RevertedTree::Kind::Applied, trialCommit(repository, merge.tree, base, culprit)};
}

std::string trialCommit(const Repository& repository, const std::string& tree,
                        const std::string& base, const std::string& culprit) {
  Strings fields =
      split(git(repository.folder(), {"log", "-1", "--format=%at%n%s", culprit}), '\n');
  fields.resize(2);
  return writeCommit(repository, tree, base, "Revert \"" + fields[1] + "\"",
                     {.date = static_cast<std::int64_t>(parseNumber(fields[0]).value_or(0))});
}

} // namespace nightjar
