#include "bisect/night/follow_up.h"

#include "bisect/revert/revert.h"
#include "harness/detect/series_gauge.h"
#include "harness/support/error.h"

#include <algorithm>

namespace nightjar {
namespace {

/// Whether the tip is known to be no worse than the revision before the change.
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
  const std::optional<Reading> old = change.isFailure() ? Reading{0} : gauge.read(change.good);
  return old && !scale.isWorse(old->value, now->value, 0.5);
}

bool canRevert(Runner& runner, const Regression& regression) {
  Compiler& compiler = runner.compiler(regression.compiler);
  return compiler.hasHistory() && !regression.culprit().empty() &&
         compiler.has(regression.culprit());
}

} // namespace

bool hasOutlivedCulprit(Runner& runner, Regression& regression) {
  Compiler& compiler = runner.compiler(regression.compiler);
  const std::string& tip = compiler.tip();
  if (regression.checked == tip || !canRevert(runner, regression))
    return false;
  const bool onBranch = compiler.repository().isAncestor(regression.culprit(), tip);
  if (onBranch && !isAlreadyReverted(compiler, regression.culprit()))
    return false;
  Changes remaining;
  for (Change change : regression.changes) {
    // After a revert, a count that is still up has been found as a change of its own.
    if ((onBranch && !change.isFailure()) || !SeriesGauge::isMeasurable(runner, change) ||
        !SeriesGauge(runner, change, "confirm").read(tip) || hasRecovered(runner, change, tip))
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
  Compiler& compiler = runner.compiler(regression.compiler);
  const std::string& tip = compiler.tip();
  const bool revertible = canRevert(runner, regression);
  const bool moved = regression.checked != tip;
  const bool needsRevert =
      revertible && withRevert && (!regression.revert || regression.revert->tip != tip);
  if (!moved && !needsRevert)
    return;

  bool recovered = false;
  if (moved) {
    Changes remaining;
    recovered = true;
    for (const Change& change : regression.changes) {
      const bool back = hasRecovered(runner, change, tip);
      recovered = recovered && back;
      if (!back || !change.isFailure())
        remaining.push_back(change);
    }
    const bool gone = revertible && std::ranges::none_of(remaining, &Change::isFailure) &&
                      isAlreadyReverted(compiler, regression.culprit());
    if (gone || remaining.empty()) {
      regression.state = RegressionState::Fixed;
      regression.note = fmt::format("{} by {}", gone ? "reverted" : "fixed", shortId(tip));
      runner.regressions().save(regression);
      return;
    }
    regression.changes = std::move(remaining);
    regression.checked = tip;
  }
  if (needsRevert)
    regression.revert = prepareRevert(runner, regression);
  // An unrelated gain can bring a series back; as long as the revert still cures, the cost is
  // there.
  if (recovered && !(needsRevert && regression.revert->verified)) {
    regression.state = RegressionState::Fixed;
    regression.note = "fixed by " + shortId(tip);
  }
  runner.regressions().save(regression);
}

void revertAgain(Runner& runner, Regression& regression) {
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
  regression.revert = prepareRevert(runner, regression);
  runner.regressions().save(regression);
}

} // namespace nightjar
