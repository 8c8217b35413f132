// Reverts in real git histories of awkward shapes.
#include "bisect/revert/remote.h"
#include "bisect/revert/revert_plan.h"
#include "bisect/revert/reverted_tree.h"
#include "bisect/revert/tree_merge.h"
#include "harness/support/places.h"
#include "harness/toolchain/git.h"

#include <gmock/gmock.h>

namespace nightjar {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class RevertPlanTest : public testing::Test {
protected:
  void SetUp() override {
    sh("git init -q -b main && git config user.name A && git config user.email a@example.org");
    commit("mkdir src test && seq 40 >src/a && seq 50 90 >src/b && seq 9 >test/t");
  }

  std::string sh(const std::string& script) {
    fs::create_directories(origin_);
    return trim(runChecked({.words = shell(script), .folder = origin_}, script));
  }
  std::string commit(const std::string& script) {
    return sh("(" + script + ") >&2 && git add -A && git commit -qm change && git rev-parse HEAD");
  }
  /// Appends to one line of a file.
  std::string edit(int line, const std::string& text, const std::string& file = "src/a") {
    return commit("sed -i '" + std::to_string(line) + "s/$/" + text + "/' " + file);
  }
  std::string merge(const std::string& branch, const std::string& resolution = "true") {
    return commit("git merge --no-ff --no-commit " + branch + "; " + resolution);
  }
  const Repository& clone() {
    clone_.emplace(origin_, scratch_.path() / "state").fetch();
    return *clone_;
  }
  RevertPlan plan(const std::string& culprit) {
    return planRevert(clone(), config_, sh("git rev-parse HEAD"), culprit);
  }
  /// Checks the revert out in the origin.
  RevertPlan apply(const std::string& culprit) {
    RevertPlan found = plan(culprit);
    EXPECT_EQ(found.obstacle, "");
    git(clone().folder(), {"push", "-q", origin_, found.commit + ":refs/heads/reverted"});
    sh("git merge -q --ff-only reverted");
    return found;
  }
  std::string edits() { return sh("cat src/* | grep '[^0-9]' | xargs"); }

  ScratchFolder scratch_;
  Path origin_ = scratch_.path() / "origin";
  CompilerConfig config_{.paths = {"src/"}};
  std::optional<Repository> clone_;
};

TEST_F(RevertPlanTest, LeavesOutDependentsAndTheirsButNotNeighbours) {
  const std::string culprit = edit(10, "x");
  edit(30, "keep");
  const std::string first = commit("sed -i '10s/$/y/; 20s/$/y/' src/a");
  edit(35, "keep");
  const std::string second = edit(20, "z");
  edit(1, "keep", "src/b");
  EXPECT_THAT(apply(culprit).dependents, ElementsAre(first, second));
  EXPECT_EQ(edits(), "30keep 35keep 50keep");
}

TEST_F(RevertPlanTest, ExplainsTooManyDependents) {
  const std::string culprit = edit(10, "x");
  const std::string first = edit(10, "y");
  edit(10, "z");
  config_.revert.maxDependents = 1;
  const RevertPlan found = plan(culprit);
  EXPECT_EQ(found.commit, "");
  EXPECT_THAT(found.conflicts, ElementsAre("src/a"));
  EXPECT_THAT(found.obstacle, HasSubstr(shortId(first)));
}

TEST_F(RevertPlanTest, KeepsTheTipsSideOfEveryKindOfConflictOutsidePaths) {
  commit("echo f >test/file && echo g >test/gone && printf '\\0a' >test/bin");
  const std::string culprit =
      commit("sed -i 1s/$/x/ src/a test/t test/gone && printf '\\0b' >test/bin && rm test/file && "
             "echo n >'test/n*w' && echo u >test/untouched");
  const std::string tip =
      commit("sed -i 1s/$/y/ test/t test/n*w && printf '\\0c' >test/bin && rm test/gone && "
             "mkdir test/file && echo i >test/file/inner");
  const RevertPlan found = apply(culprit);
  EXPECT_THAT(found.dependents, IsEmpty());
  EXPECT_THAT(found.keptFiles,
              ElementsAre("test/bin", "test/file", "test/gone", "test/n*w", "test/t"));
  EXPECT_EQ(sh("git diff --name-only " + tip), "src/a\ntest/untouched");
}

TEST_F(RevertPlanTest, WithoutPathsNoFileIsOutside) {
  const std::string culprit = commit("sed -i 1s/$/x/ src/a test/t");
  const std::string later = edit(1, "y", "test/t");
  config_.paths.clear();
  EXPECT_THAT(apply(culprit).dependents, ElementsAre(later));
}

TEST_F(RevertPlanTest, FollowsRenamedFilesAndFolders) {
  commit("seq 100 120 >src/old");
  const std::string culprit = commit("sed -i 1s/$/x/ src/a && seq 200 220 >src/new && rm src/old");
  commit("git mv src/a src/c && git mv src/new src/newer");
  commit("git mv src lib");
  config_.paths = {"src/", "lib/"};
  EXPECT_THAT(apply(culprit).dependents, IsEmpty());
  EXPECT_EQ(sh("git ls-files | xargs; head -1 lib/c"), "lib/b lib/c lib/old test/t\n1");
}

TEST_F(RevertPlanTest, TakesBackARenameAndABinaryFileWithItsSuccessor) {
  commit("printf '\\0a' >src/bin");
  const std::string culprit = commit("git mv src/a src/c && printf '\\0b' >src/bin");
  const std::string later = commit("printf '\\0c' >src/bin");
  edit(5, "keep", "src/c");
  EXPECT_THAT(apply(culprit).dependents, ElementsAre(later));
  EXPECT_EQ(sh("sed -n 5p src/a; tail -c1 src/bin; test ! -e src/c"), "5keep\na");
}

TEST_F(RevertPlanTest, RevertsAMergeAgainstItsFirstParent) {
  sh("git checkout -qb side");
  edit(10, "side");
  sh("git checkout -q main");
  edit(20, "main");
  const std::string culprit = merge("side");
  edit(30, "later");
  apply(culprit);
  EXPECT_EQ(edits(), "20main 30later");
}

TEST_F(RevertPlanTest, FindsTheDependentOfACommitInsideAMergedBranch) {
  sh("git checkout -qb side");
  const std::string culprit = edit(10, "x");
  const std::string dependent = edit(10, "y");
  edit(30, "side");
  sh("git checkout -q main");
  edit(20, "main");
  merge("side");
  EXPECT_THAT(apply(culprit).dependents, ElementsAre(dependent));
  EXPECT_EQ(edits(), "20main 30side");
}

TEST_F(RevertPlanTest, LeavesTheRestOfABranchThatHoldsADependent) {
  const std::string culprit = edit(10, "x");
  sh("git checkout -qb side");
  edit(1, "side");
  const std::string dependent = edit(10, "y");
  edit(30, "side");
  sh("git checkout -q main");
  edit(20, "main");
  merge("side");
  EXPECT_THAT(apply(culprit).dependents, ElementsAre(dependent));
  EXPECT_EQ(edits(), "1side 20main 30side");
}

TEST_F(RevertPlanTest, RedoesAMergeThatConflictedWithTheCulprit) {
  sh("git checkout -qb side");
  const std::string culprit = edit(10, "x");
  edit(30, "side");
  sh("git checkout -q main");
  edit(10, "main");
  const std::string resolved = merge("side", "git show side:src/a | sed 10s/$/main/ >src/a");
  EXPECT_THAT(apply(culprit).resolutions, ElementsAre(resolved));
  EXPECT_EQ(edits(), "10main 30side");
}

TEST_F(RevertPlanTest, NeverTakesBackTheMainLineForACommitOfABranch) {
  sh("git checkout -qb side");
  const std::string culprit = edit(10, "x");
  edit(20, "side");
  sh("git checkout -q main");
  commit("sed -i '10s/$/main/; 20s/$/main/' src/a");
  const std::string resolved = merge("side", "seq 40 | sed '10s/$/both/; 20s/$/both/' >src/a");
  EXPECT_THAT(plan(culprit).obstacle, HasSubstr("the merge " + shortId(resolved)));
}

TEST_F(RevertPlanTest, SeesARevertThatLeftTheTestsOrWasBuiltUpon) {
  const std::string culprit = commit("sed -i 1s/$/x/ src/a test/t");
  const std::string reverted = commit("seq 40 >src/a");
  EXPECT_EQ(applyRevert(clone(), reverted, culprit, config_.paths).kind,
            RevertedTree::Kind::AlreadyGone);
  edit(1, "other");
  EXPECT_THAT(plan(culprit).obstacle, HasSubstr("already gone"));
}

TEST_F(RevertPlanTest, PushDoesNotBringBackWhatWasRewound) {
  const std::string tip = edit(1, "dropped");
  sh("git branch watched HEAD^");
  const Repository& repository = clone();
  const Remote remote(repository, origin_);
  const std::string child = writeCommit(repository, tip, tip, "child");
  EXPECT_THAT(remote.push(child, "watched", tip), HasSubstr("has moved"));
  EXPECT_THAT(remote.push(child, "deleted", tip), HasSubstr("has moved"));
  sh("git branch -f watched HEAD");
  EXPECT_EQ(remote.push(child, "watched", tip), "");
  EXPECT_NE(remote.push(tip, "watched", child), "");
  EXPECT_EQ(remote.tipOf("watched"), child);
}

} // namespace
} // namespace nightjar
