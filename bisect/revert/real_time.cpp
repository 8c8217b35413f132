#include "bisect/revert/real_time.h"

#include "harness/formats/amounts.h"
#include "harness/support/log.h"
#include "harness/support/stopwatch.h"

#include <algorithm>

namespace nightjar {
namespace {

using Kind = RevertEffect::Kind;

bool isRealTime(const RevertEffect& effect, const Target& target) {
  return effect.metric == metric::compileTime ||
         (!target.emulated && (effect.metric == metric::runTime || effect.metric == target.metric));
}

ClockVerdict timeCount(Runner& runner, const Pair& pair, const RevertEffect& count,
                       const char* time, double seconds) {
  constexpr int mostPairs = 40;
  const Thresholds& thresholds = runner.config().thresholds;
  SeriesGauge gauge = gaugeAt(
      runner, {.job = count.job, .test = count.test, .metric = time, .good = pair.base}, pair.base);
  // A quarter of the count's step is enough, even if that alone would raise no alarm.
  const Scale scale{Scale::Kind::Ratio};
  const double least = std::min(scale.distance(1, 1 + thresholds.time),
                                scale.distance(count.with.value(), count.without.value()) / 4);
  log::progress(fmt::format("{}: timing {} with and without the revert", count.job, count.test));
  const Contrast contrast = interleave(gauge, pair.reverted, pair.base, scale,
                                       {.least = least, .ruleOut = least}, {mostPairs, seconds});
  return {contrast.finding == Finding::Worse      ? RealTime::Worse
          : contrast.finding == Finding::NotWorse ? RealTime::NotWorse
                                                  : RealTime::Unclear,
          fmt::format("{} {}: {} with the revert, {} without; {}", count.test, time,
                      formatAmount(time, contrast.before), formatAmount(time, contrast.after),
                      plural(contrast.pairs, "pair"))};
}

/// Of running, or of compiling. Nothing if the revert cures no such cost.
std::optional<ClockVerdict> askAbout(Runner& runner, const Pair& pair, const Effects& cures,
                                     bool compiling) {
  constexpr int mostSeries = 3;
  const double seconds = runner.config().measure.confirmSeconds;
  const Stopwatch watch;
  std::optional<ClockVerdict> verdict;
  int asked = 0;
  for (const RevertEffect& cure : cures) {
    if (cure.kind != Kind::Cures || cure.metric == metric::textSize ||
        cure.metric.starts_with("compile.") != compiling)
      continue;
    if (!verdict)
      verdict.emplace();
    if ((!compiling && runner.findJob(cure.job)->target.emulated) || asked == mostSeries ||
        seconds == 0 || (asked > 0 && watch.seconds() >= seconds))
      continue;
    ++asked;
    ClockVerdict found =
        timeCount(runner, pair, cure, compiling ? metric::compileTime : metric::runTime,
                  seconds - watch.seconds());
    if (found.finding == RealTime::Worse)
      return found;
    if (verdict->finding == RealTime::NotMeasured ||
        (verdict->finding == RealTime::NotWorse && found.finding == RealTime::Unclear))
      verdict = std::move(found);
  }
  return verdict;
}

} // namespace

ClockVerdict askTheClock(Runner& runner, const Pair& pair, const Effects& cures) {
  for (const RevertEffect& cure : cures)
    if (cure.kind == Kind::Cures && isRealTime(cure, runner.findJob(cure.job)->target))
      return {RealTime::Worse, cure.test + " " + cure.text};
  const std::optional<ClockVerdict> running = askAbout(runner, pair, cures, false);
  if (running && running->finding == RealTime::Worse)
    return *running;
  const std::optional<ClockVerdict> compiling = askAbout(runner, pair, cures, true);
  const bool compilingDecides = compiling && (!running || compiling->finding == RealTime::Worse);
  return compilingDecides ? *compiling : running.value_or(ClockVerdict{});
}

} // namespace nightjar
