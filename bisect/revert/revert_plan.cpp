#include "bisect/revert/revert_plan.h"

#include "bisect/revert/reverted_tree.h"
#include "bisect/revert/tree_merge.h"
#include "harness/support/error.h"
#include "harness/toolchain/git.h"

#include <algorithm>

namespace nightjar {
namespace {

class Planner {
public:
  Planner(const Repository& repository, const CompilerConfig& config, Strings line,
          const Acceptance& accepts)
      : repository_(repository), paths_(config.paths), mostDependents_(config.revert.maxDependents),
        accepts_(accepts), line_(std::move(line)), tree_(line_.front() + "^") {}

  RevertPlan run();

private:
  TreeMerge carryTo(const std::string& onto) const {
    return carryChange(repository_, line_[position_], tree_, onto, paths_);
  }
  bool advance(std::size_t position, const TreeMerge& merge, const Strings& leftOut = {});
  bool advance(std::size_t position) { return advance(position, carryTo(line_[position])); }
  void approachObstacle();
  bool redoMerge(TreeMerge carried);
  bool leaveOutOfMerge(const Strings& conflicts);
  TreeMerge carryPast(const Strings& sideCommits) const;
  bool passObstacle();
  void explain();

  const Repository& repository_;
  const Strings& paths_;
  int mostDependents_;
  const Acceptance& accepts_;
  /// From the culprit to the tip.
  Strings line_;
  /// `tree_` is what this commit of the line would be without the culprit and its dependents.
  std::size_t position_ = 0;
  std::string tree_;
  /// Unlike the list of dependents, this counts each commit of a merged branch.
  int commitsLeftOut_ = 0;
  RevertPlan plan_;
};

bool Planner::advance(std::size_t position, const TreeMerge& merge, const Strings& leftOut) {
  if (!merge.isClean())
    return false;
  Strings dependents = plan_.dependents;
  append(dependents, leftOut);
  const std::string& base = line_[position];
  if (accepts_ &&
      !accepts_(base, trialCommit(repository_, merge.tree, base, line_.front()), dependents))
    return false;
  position_ = position;
  tree_ = merge.tree;
  plan_.dependents = std::move(dependents);
  commitsLeftOut_ += static_cast<int>(leftOut.size());
  for (const std::string& file : merge.keptFiles)
    if (!contains(plan_.keptFiles, file))
      plan_.keptFiles.push_back(file);
  return true;
}

/// Goes on to just before a commit that could not be reached.
void Planner::approachObstacle() {
  for (std::size_t blocked = line_.size() - 1; position_ + 1 < blocked;) {
    const std::size_t middle = position_ + (blocked - position_) / 2;
    if (!advance(middle))
      blocked = middle;
  }
}

/// If the two sides of a merge conflicted only because of the culprit, they merge well without it.
bool Planner::redoMerge(TreeMerge carried) {
  const std::string& merge = line_[position_ + 1];
  Strings others = repository_.parents(merge);
  std::erase(others, line_[position_]);
  if (others.size() != 1)
    return false;
  const TreeMerge redone = mergeCommits(
      repository_, writeCommit(repository_, tree_, line_[position_], "without"), others[0], {});
  const auto conflictsAgain = [&](const std::string& file) {
    return contains(redone.conflicts, file);
  };
  if (std::ranges::any_of(carried.conflicts, conflictsAgain))
    return false;
  carried.tree =
      replaceFiles(repository_, carried.tree, redone.tree, std::exchange(carried.conflicts, {}));
  if (!advance(position_ + 1, carried, {merge}))
    return false;
  plan_.resolutions.push_back(merge);
  return true;
}

/// Carries the revert to the next commit, a merge, less some of the commits that it brings in
/// (newest first).
TreeMerge Planner::carryPast(const Strings& sideCommits) const {
  std::string tree = line_[position_ + 1];
  for (const std::string& commit : sideCommits) {
    TreeMerge without = carryChange(repository_, commit, commit + "^", tree, paths_);
    if (!without.isClean())
      return without;
    tree = without.tree;
  }
  return carryTo(tree);
}

/// Finds the commits of a merged branch that depend on the culprit, so that the others can stay.
bool Planner::leaveOutOfMerge(const Strings& conflicts) {
  constexpr int mostTried = 12;
  Strings arguments = {"--literal-pathspecs",
                       "rev-list",
                       "--min-parents=1",
                       "--max-parents=1",
                       "--topo-order",
                       "--full-history",
                       fmt::format("--max-count={}", mostTried),
                       line_[position_ + 1],
                       "^" + line_[position_],
                       "--"};
  append(arguments, conflicts);
  Strings needed;
  for (const std::string& commit : splitWords(git(repository_.folder(), arguments))) {
    needed.push_back(commit);
    if (!carryPast(needed).isClean())
      continue;
    for (const std::string& each : Strings(needed.rbegin() + 1, needed.rend())) {
      Strings fewer = needed;
      std::erase(fewer, each);
      if (carryPast(fewer).isClean())
        needed = std::move(fewer);
    }
    return advance(position_ + 1, carryPast(needed), {needed.rbegin(), needed.rend()});
  }
  return false;
}

/// Gets past the next commit, with or without it.
bool Planner::passObstacle() {
  const std::string& next = line_[position_ + 1];
  const TreeMerge carried = carryTo(next);
  if (advance(position_ + 1, carried))
    return true;
  const Strings parents = repository_.parents(next);
  if (parents.size() > 1 && !carried.isClean() &&
      (redoMerge(carried) || leaveOutOfMerge(carried.conflicts)))
    return true;
  // Against any other parent, a merge's change is all that happened on the main line.
  if (parents.front() != line_[position_]) {
    plan_.obstacle = fmt::format("the culprit cannot be told apart from the other changes that "
                                 "the merge {} joins it with",
                                 shortId(next));
    return false;
  }
  ++position_;
  if (applyRevert(repository_, line_.back(), next, paths_).kind == RevertedTree::Kind::AlreadyGone)
    return true;
  plan_.dependents.push_back(next);
  commitsLeftOut_ +=
      std::max(1, std::stoi(git(repository_.folder(), {"rev-list", "--count", "--no-merges", next,
                                                       "^" + parents.front()})));
  return true;
}

void Planner::explain() {
  if (plan_.obstacle.empty()) {
    plan_.obstacle = fmt::format("more than {} would have to be reverted with it (max_dependents), "
                                 "starting with:",
                                 plural(mostDependents_, "commit"));
    for (const std::string& commit : plan_.dependents)
      plan_.obstacle +=
          fmt::format("\n  {}  {}", shortId(commit), repository_.describe(commit).subject);
  }
  plan_.conflicts = applyRevert(repository_, line_.back(), line_.front(), paths_).conflicts;
  if (!plan_.conflicts.empty())
    plan_.obstacle = fmt::format("it conflicts with later commits in {}\n{}",
                                 join(plan_.conflicts, ", "), plan_.obstacle);
  plan_.keptFiles.clear();
}

RevertPlan Planner::run() {
  const std::size_t last = line_.size() - 1;
  while (position_ != last && !advance(last)) {
    approachObstacle();
    if (!passObstacle() || commitsLeftOut_ > mostDependents_) {
      explain();
      return plan_;
    }
  }
  if (changedFiles(repository_, line_.back(), tree_, paths_).empty())
    return {.obstacle = fmt::format("the culprit's change is already gone at {}; a later commit "
                                    "has moved it, or does the same harm",
                                    shortId(line_.back()))};
  plan_.commit = trialCommit(repository_, tree_, line_.back(), line_.front());
  return plan_;
}

} // namespace

Strings descent(const Repository& repository, const std::string& older, const std::string& newer) {
  std::map<std::string, Strings> parents = {{older, {}}};
  for (const std::string& row : split(git(repository.folder(), {"rev-list", "--ancestry-path",
                                                                "--parents", newer, "^" + older}),
                                      '\n')) {
    const Strings commits = splitWords(row);
    parents[commits.front()].assign(commits.begin() + 1, commits.end());
  }
  Strings line = {newer};
  while (line.back() != older)
    line.push_back(*std::ranges::find_if(parents.at(line.back()), [&](const std::string& parent) {
      return parents.contains(parent);
    }));
  std::ranges::reverse(line);
  return line;
}

RevertPlan planRevert(const Repository& repository, const CompilerConfig& config,
                      const std::string& tip, const std::string& culprit,
                      const Acceptance& accepts) {
  if (!repository.isAncestor(culprit, tip))
    return {.obstacle = "the culprit is not on the branch any more"};
  return Planner(repository, config, descent(repository, culprit, tip), accepts).run();
}

} // namespace nightjar
