#include "bisect/night/follow_up.h"

#include "bisect/night/closing.h"
#include "bisect/night/relapse.h"
#include "bisect/revert/publish.h"
#include "bisect/revert/revert.h"
#include "bisect/revert/reverted_tree.h"
#include "harness/detect/series_gauge.h"
#include "harness/support/error.h"

#include <algorithm>

namespace nightjar {
namespace {

/// Whether a release has been added between the two that a change lies between.
bool hasNewCandidates(Compiler& compiler, const Regression& regression) {
  return !compiler.hasHistory() && regression.verdict == Verdict::Culprit &&
         std::ranges::any_of(regression.changes, [&](const Change& change) {
           return !change.noisy && compiler.has(change.good) && compiler.has(change.bad) &&
                  compiler.line(change.good, change.bad).size() > 2;
         });
}

bool canRevert(Runner& runner, const Regression& regression) {
  Compiler& compiler = runner.compiler(regression.compiler);
  return compiler.hasHistory() && !regression.culprit().empty() &&
         compiler.has(regression.culprit());
}

/// What `level`, read before a change, would be without the older regressions that have been
/// reverted since. Their gain must not pass for the cure of this one.
double withoutReverted(Runner& runner, const Change& change, double level) {
  Compiler& compiler = runner.compiler(runner.findJob(change.job)->compiler);
  for (const Regression& other : runner.regressions().list(false, compiler.name())) {
    const auto step = std::ranges::find_if(
        other.changes, [&](const Change& each) { return each.sameSeries(change); });
    if (step != other.changes.end() && canRevert(runner, other) &&
        compiler.repository().isAncestor(other.culprit(), change.good) &&
        isAlreadyReverted(compiler, other.culprit()) &&
        applyRevert(compiler.repository(), change.good, other.culprit(), compiler.config().paths)
                .kind != RevertedTree::Kind::AlreadyGone)
      level = std::max(level - (step->after - step->before), level * step->before / step->after);
  }
  return level;
}

bool isReadable(Runner& runner, const Change& change, const std::string& revision) {
  return SeriesGauge::isMeasurable(runner, change) &&
         SeriesGauge(runner, change, "confirm").read(revision).has_value();
}

/// Drops the failures that tonight saw pass at the very tip where they last failed, as after an
/// edit of the recipe or the expected output. Returns false if that closes the regression.
bool dropCuredInPlace(Runner& runner, Regression& regression, const std::string& tip) {
  Changes remaining = regression.changes;
  for (const Job& job : runner.config().jobs) {
    const auto isFailureOfJob = [&](const Change& change) {
      return change.job == job.name && change.isFailure() && !change.noisy;
    };
    if (std::ranges::none_of(remaining, isFailureOfJob))
      continue;
    auto baselines = runner.regressions().baselines(runner.runs().jobId(job));
    std::erase_if(remaining, [&](const Change& change) {
      return isFailureOfJob(change) && baselines[change.test].passed == tip &&
             hasRecovered(runner, change, tip);
    });
  }
  if (remaining.size() == regression.changes.size())
    return true;
  if (remaining.empty()) {
    closeRegression(runner, regression, tip, tip);
    return false;
  }
  regression.changes = std::move(remaining);
  regression.revert.reset();
  runner.regressions().save(regression);
  return true;
}

/// Closes the regression if it is gone at the tip, and returns false. Otherwise drops its cured
/// failures and tests its revert, if asked to; storing that is left to the caller.
bool reassess(Runner& runner, Regression& regression, bool withRevert) {
  Compiler& compiler = runner.compiler(regression.compiler);
  const std::string& tip = compiler.tip();
  bool recovered = regression.checked != tip;
  if (recovered) {
    Changes remaining;
    bool persists = false;
    for (const Change& change : regression.changes) {
      const bool back = hasRecovered(runner, change, tip);
      recovered = recovered && back;
      if (!back && !persists)
        persists = change.isFailure() ? SeriesGauge::isMeasurable(runner, change)
                                      : isReadable(runner, change, tip);
      if (!back || !change.isFailure())
        remaining.push_back(change);
    }
    if (remaining.empty() || (!persists && canRevert(runner, regression) &&
                              isAlreadyReverted(compiler, regression.culprit()))) {
      closeRegression(runner, regression, regression.checked, tip);
      return false;
    }
    regression.changes = std::move(remaining);
  }
  if (withRevert)
    regression.revert = prepareRevert(runner, regression, tip);
  // An unrelated gain can bring a series back; as long as the revert still cures, the cost is
  // there.
  if (!recovered ||
      (regression.revert && regression.revert->tip == tip && regression.revert->verified))
    return true;
  closeRegression(runner, regression, regression.checked, tip);
  return false;
}

} // namespace

bool hasRecovered(Runner& runner, const Change& change, const std::string& tip) {
  if (!SeriesGauge::isMeasurable(runner, change))
    return false;
  SeriesGauge gauge(runner, change, "confirm");
  const Scale& scale = gauge.rule().scale;
  const std::optional<Reading> now = gauge.read(tip);
  if (!now)
    return false;
  if (change.noisy)
    return interleave(gauge, change.good, tip, scale,
                      questionAbout(scale, scale.distance(change.before, change.after)),
                      {60, runner.config().measure.confirmSeconds})
               .finding == Finding::NotWorse;
  if (change.isFailure())
    return now->value == 0;
  const std::optional<Reading> old = gauge.read(change.good);
  return old && !scale.isWorse(old->value, now->value, 0.5) &&
         !scale.isWorse(withoutReverted(runner, change, old->value), now->value, 0.5);
}

bool hasOutlivedCulprit(Runner& runner, Regression& regression) {
  Compiler& compiler = runner.compiler(regression.compiler);
  const std::string& tip = compiler.tip();
  if (hasNewCandidates(compiler, regression))
    return true;
  if (regression.checked == tip || !canRevert(runner, regression))
    return false;
  const bool onBranch = compiler.repository().isAncestor(regression.culprit(), tip);
  if (onBranch && !isAlreadyReverted(compiler, regression.culprit()))
    return false;
  Changes remaining;
  for (Change change : regression.changes) {
    // An amount that is still up after a revert is left to separateRelapses().
    if ((onBranch && !change.isFailure()) || !SeriesGauge::isMeasurable(runner, change))
      continue;
    if (change.isFailure()) {
      const Status now = SeriesGauge(runner, change, "confirm").statusAt(tip);
      if (stageOf(now) == stageOf(change.statusAfter))
        change.statusAfter = now;
    }
    if (!isReadable(runner, change, tip) || hasRecovered(runner, change, tip))
      continue;
    change.bad = tip;
    remaining.push_back(std::move(change));
  }
  if (remaining.empty())
    return false;
  regression.changes = std::move(remaining);
  regression.checked = tip;
  return true;
}

void followUp(Runner& runner, Regression& regression, bool withRevert) {
  const bool revertible = canRevert(runner, regression);
  if (revertible && !regression.revert)
    reopenIfReturned(runner, regression);
  const std::string& tip = runner.compiler(regression.compiler).tip();
  if (regression.checked == tip && !dropCuredInPlace(runner, regression, tip))
    return;
  const bool needsRevert = revertible && withRevert && !refreshBranch(runner, regression, tip);
  if (regression.checked != tip || needsRevert) {
    if (!reassess(runner, regression, needsRevert))
      return;
    regression.checked = tip;
    runner.regressions().save(regression);
  }
  if (revertible && withRevert)
    publishRevert(runner, regression, {.justTested = needsRevert});
}

void revertAgain(Runner& runner, Regression& regression, const RevertOptions& options) {
  if (regression.state != RegressionState::Open)
    throw InputError("regression {} is {}: {}", regression.id, nameOf(regression.state),
                     regression.note);
  if (!runner.compiler(regression.compiler).hasHistory())
    throw InputError("regression {} is between installed releases of {}, which have no history to "
                     "revert in",
                     regression.id, regression.compiler);
  if (!canRevert(runner, regression))
    throw InputError("regression {0} has no single culprit to revert; see `nightjar bisect {0}`",
                     regression.id);
  if (!regression.revert)
    reopenIfReturned(runner, regression);
  separateRelapses(runner, regression);
  // `checked` stays behind, so that the next night still sees whether history was rewritten.
  if (regression.state != RegressionState::Open || !reassess(runner, regression, true))
    return;
  runner.regressions().save(regression);
  if (options.publish)
    publishRevert(runner, regression, {.justTested = true, .retry = options.retry});
}

} // namespace nightjar
