#include "bisect/revert/revert.h"

#include "bisect/revert/patch.h"
#include "bisect/revert/real_time.h"
#include "bisect/revert/reverted_tree.h"
#include "bisect/revert/tree_merge.h"
#include "harness/formats/amounts.h"
#include "harness/store/revert_store.h"
#include "harness/support/log.h"

#include <algorithm>

namespace nightjar {
namespace {

Grounds groundsOf(const Runner& runner, const Regression& regression) {
  Grounds grounds{regression.culprit()};
  const Changes changes = bySeverity(regression.changes);
  Strings words = {"nightjar", "compare", changes.at(0).good, changes.at(0).bad};
  // The message may be published, and this machine's paths mean nothing to its readers.
  if (const Path config = runner.config().file.filename(); config != "nightjar.toml")
    append(words, {"--config", config});
  Strings named;
  for (const Change& change : changes) {
    grounds.changes.push_back(
        fmt::format("{} {} {}", change.job, change.test, formatChange(change, true)));
    if (change.isFailure())
      grounds.changes.push_back(
          indent(change.detail.substr(0, change.detail.find("\nfull log: ")), "  "));
    for (const auto& [option, name] :
         {std::pair("--job", change.job), std::pair("--test", change.test)}) {
      if (name != buildTest && !contains(named, option + name)) {
        named.push_back(option + name);
        append(words, {option, name});
      }
    }
  }
  grounds.reproduction = shellJoin(words);
  return grounds;
}

/// The revert on top of the reverts of the other open failures.
struct Stack {
  Pair pair;
  /// Their culprits; none if there is no such stack.
  Strings beneath;
};

Stack stackOnOtherFailures(Runner& runner, const Regression& regression, const Pair& atTip) {
  Compiler& compiler = runner.compiler(regression.compiler);
  const Repository& repository = compiler.repository();
  Stack stack{atTip};
  for (const Regression& other : runner.regressions().list(true, regression.compiler)) {
    if (other.id == regression.id || other.culprit().empty() || !compiler.has(other.culprit()) ||
        std::ranges::none_of(other.changes, &Change::isFailure))
      continue;
    const RevertPlan theirs =
        planRevert(repository, compiler.config(), atTip.base, other.culprit());
    if (theirs.commit.empty() || contains(theirs.dependents, regression.culprit()))
      continue;
    const auto carry = [&](const std::string& revert, const std::string& onto,
                           const std::string& culprit) {
      const TreeMerge merge =
          carryChange(repository, atTip.base, revert, onto, compiler.config().paths);
      return merge.isClean() ? trialCommit(repository, merge.tree, onto, culprit) : "";
    };
    const std::string base = carry(theirs.commit, stack.pair.base, other.culprit());
    const std::string reverted =
        base.empty() ? "" : carry(atTip.reverted, base, regression.culprit());
    if (!reverted.empty()) {
      stack.pair = {base, reverted};
      stack.beneath.push_back(other.culprit());
    }
  }
  return stack;
}

void addNew(Effects& effects, const Effects& more) {
  const Effects known = effects;
  std::ranges::copy_if(more, std::back_inserter(effects), [&](const RevertEffect& effect) {
    return std::ranges::none_of(known, [&](const RevertEffect& other) {
      return other.kind == effect.kind && other.job == effect.job && other.test == effect.test &&
             other.metric == effect.metric;
    });
  });
}

void tryRevert(Runner& runner, const Regression& regression, const Pair& atTip, Revert& revert) {
  const Compiler& compiler = runner.compiler(regression.compiler);
  Effects sideEffects = findSideEffects(runner, regression, atTip);
  Pair pair = atTip;
  // Another failure can hide the cure, and also harm that would show once it is mended. The second
  // is worth two more builds only if nobody is going to look before the revert lands.
  const bool hidden = !isObservable(runner, regression, atTip.base);
  if (hidden || compiler.config().revert.action == RevertPolicy::Action::Land) {
    const Stack stack = stackOnOtherFailures(runner, regression, atTip);
    if (!stack.beneath.empty())
      addNew(sideEffects, findSideEffects(runner, regression, stack.pair));
    if (hidden) {
      pair = stack.pair;
      revert.measuredWithout = stack.beneath;
    }
  }
  const bool breaksBuild = std::ranges::count(sideEffects, buildTest, &RevertEffect::test) != 0;
  const Effects cures = breaksBuild ? Effects{} : findCures(runner, regression, pair);
  revert.effects = cures;
  addNew(revert.effects, sideEffects);
  const bool needsClock = isVerified(revert.effects) && !curesFailure(cures);
  advise(revert, needsClock ? askTheClock(runner, pair, cures) : ClockVerdict{});
}

} // namespace

bool isAlreadyReverted(Compiler& compiler, const std::string& culprit) {
  return applyRevert(compiler.repository(), compiler.tip(), culprit, compiler.config().paths)
             .kind == RevertedTree::Kind::AlreadyGone;
}

std::string branchSuffix(const Runner& runner, const Regression& regression) {
  const std::vector<CompilerConfig>& compilers = runner.config().compilers;
  const auto own = std::ranges::find(compilers, regression.compiler, &CompilerConfig::name);
  const bool sharesClone = std::ranges::count(compilers, own->repo, &CompilerConfig::repo) > 1;
  return shortId(regression.culprit()) + (sharesClone ? fmt::format("-{}", regression.id) : "");
}

Revert prepareRevert(Runner& runner, const Regression& regression, const std::string& tip) {
  Compiler& compiler = runner.compiler(regression.compiler);
  const std::string culprit = regression.culprit();
  const std::string branch = revertBranchPrefix + branchSuffix(runner, regression);
  log::note("regression {}: testing the revert of {} at {}", regression.id, shortId(culprit),
            shortId(tip));
  const RevertPlan plan = planBuildingRevert(
      compiler, tip, culprit, regression.revert ? regression.revert->dependents : Strings{});
  Revert revert = revertOf(plan, tip);
  revert.actions = loadActions(runner.database(), regression.compiler, culprit);
  if (plan.commit.empty()) {
    updateBranch(compiler.repository(), branch, revert);
    return revert;
  }
  tryRevert(runner, regression, {tip, plan.commit}, revert);
  handOver(compiler, plan, groundsOf(runner, regression), branch, revert);
  return revert;
}

bool refreshBranch(Runner& runner, const Regression& regression, const std::string& tip) {
  if (!regression.revert || regression.revert->tip != tip)
    return false;
  const Revert& revert = *regression.revert;
  if (revert.patch.empty())
    return true;
  Compiler& compiler = runner.compiler(regression.compiler);
  if (revert.commit.empty() || revert.clone != compiler.repository().folder() ||
      !compiler.has(revert.commit))
    return false;
  updateBranch(compiler.repository(), revert.branch, revert);
  return true;
}

RegressionReport reportOn(Regression regression, RunStore& runs, const Path& stateFolder) {
  RegressionReport report{.culprit = runs.findRevision(regression.compiler, regression.culprit())};
  if (regression.revert)
    report.patch =
        writePatchFile(*regression.revert, stateFolder,
                       fmt::format("{}-revert-{}", regression.id, shortId(regression.culprit())));
  report.regression = std::move(regression);
  return report;
}

} // namespace nightjar
