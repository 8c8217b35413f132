#include "bisect/revert/cure.h"

#include "harness/detect/difference.h"
#include "harness/formats/amounts.h"

#include <fmt/core.h>

namespace nightjar {
namespace {

bool takesBack(const Change& change, const Scale& scale, double without, double with) {
  if (change.isFailure())
    return without > with;
  // Negated values, as for --higher-is-better, have no ratio to go by.
  constexpr double enough = 0.75;
  if (change.before <= 0 || with <= 0)
    return scale.isWorse(with, without, 0.5) &&
           without - with >= enough * (change.after - change.before);
  return undoesStep(change, scale, without, with);
}

} // namespace

std::string describeFailureRates(double without, double with) {
  return fmt::format("fails in {:.0f}% of runs, and in {:.0f}% without the revert", with * 100,
                     without * 100);
}

RevertEffect judgeCure(Gauge& gauge, const Change& change, const Scale& scale, const Pair& pair,
                       Patience patience, double sign) {
  using Kind = RevertEffect::Kind;
  RevertEffect effect{Kind::DoesNotCure, change.job, change.test, change.metric};
  const std::optional<Reading> without = gauge.read(pair.base);
  const std::optional<Reading> with = gauge.read(pair.reverted);
  if (!without || !with) {
    effect.text = fmt::format("{}: cannot be measured {} the revert, because of another failure",
                              change.metric, without ? "with" : "even without");
    return effect;
  }

  Contrast contrast{Finding::NotWorse, with->value, without->value};
  if (change.noisy) {
    const Contrast sampled =
        interleave(gauge, pair.reverted, pair.base, scale,
                   questionAbout(scale, scale.distance(change.before, change.after)), patience);
    contrast =
        sampled.pairs > 0 ? sampled : Contrast{Finding::Unclear, with->value, without->value};
  } else if (takesBack(change, scale, without->value, with->value)) {
    contrast.finding = Finding::Worse;
  }
  // A cured count can speak for a time that is too noisy to tell; nothing speaks for a failure.
  if (contrast.finding == Finding::Worse)
    effect.kind = Kind::Cures;
  else if (contrast.finding == Finding::Unclear && !change.isFailure())
    effect.kind = Kind::Undecided;
  effect.without = sign * contrast.after;
  effect.with = sign * contrast.before;

  if (!change.isFailure())
    effect.text = change.metric + " " + formatStep(change.metric, *effect.without, *effect.with);
  else if (change.noisy)
    effect.text = describeFailureRates(contrast.after, contrast.before);
  else if (without->value == 0)
    effect.text = "does not fail even without the revert";
  else
    effect.text = effect.kind == Kind::Cures ? "bad -> good" : "still bad";
  return effect;
}

} // namespace nightjar
