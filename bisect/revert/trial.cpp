#include "bisect/revert/trial.h"

#include "harness/detect/difference.h"
#include "harness/formats/amounts.h"
#include "harness/support/error.h"
#include "harness/support/stopwatch.h"

#include <algorithm>

namespace nightjar {
namespace {

using Kind = RevertEffect::Kind;

class SideEffects {
public:
  SideEffects(Runner& runner, const Regression& regression, const Pair& pair)
      : runner_(runner), regression_(regression), pair_(pair) {}

  Effects find();

private:
  Results measureClean(const std::string& revision, const Job& job, const Programs& programs);
  void compare(const Job& job);
  void add(Kind kind, const Change& change);
  void confirmFailure(const Change& change);
  void confirmTime(Change change);
  void addExactLoss(const Job& job, const Change& loss);
  Contrast sample(SeriesGauge& gauge, const Question& question);

  Runner& runner_;
  const Regression& regression_;
  const Pair& pair_;
  double secondsSampled_ = 0;
  Effects effects_;
};

/// `change` leads from the base to the revert.
void SideEffects::add(Kind kind, const Change& change) {
  effects_.push_back({kind, change.job, change.test, change.metric, change.before, change.after,
                      formatChange(change)});
}

Contrast SideEffects::sample(SeriesGauge& gauge, const Question& question) {
  constexpr int mostPairs = 40;
  const Stopwatch watch;
  const Contrast contrast =
      interleave(gauge, pair_.base, pair_.reverted, gauge.rule().scale, question,
                 {mostPairs, runner_.config().measure.confirmSeconds - secondsSampled_});
  secondsSampled_ += watch.seconds();
  return contrast;
}

void SideEffects::confirmFailure(const Change& change) {
  constexpr int repeats = 2;
  // One failure that holds decides the matter, and there may be thousands.
  if (std::ranges::count(effects_, Kind::Breaks, &RevertEffect::kind) != 0) {
    add(Kind::Breaks, change);
    return;
  }
  SeriesGauge gauge(runner_, change, trialPurpose);
  const auto passes = [&](const std::string& revision) {
    const std::optional<Reading> reading = gauge.read(revision, Gauge::Effort::Sample);
    return reading && reading->value == 0;
  };
  bool failsWithout = false;
  bool passesWith = false;
  for (int i = 0; i < repeats; ++i) {
    failsWithout = !passes(pair_.base) || failsWithout;
    passesWith = passes(pair_.reverted) || passesWith;
  }
  if (!failsWithout && !passesWith) {
    add(Kind::Breaks, change);
    return;
  }
  const double least = gauge.rule().scale.leastDistance();
  const Contrast contrast = sample(gauge, {.least = least, .ruleOut = 3 * least});
  if (contrast.finding == Finding::Worse)
    effects_.push_back({Kind::Breaks, change.job, change.test, change.metric, contrast.before,
                        contrast.after, describeFailureRates(contrast.before, contrast.after)});
  else if (contrast.finding == Finding::Unclear && !failsWithout && contrast.before == 0)
    effects_.push_back({Kind::Unchecked,
                        change.job,
                        change.test,
                        change.metric,
                        {},
                        {},
                        fmt::format("ends as {} now and then, so far only with the revert",
                                    nameOf(change.statusAfter))});
}

void SideEffects::confirmTime(Change change) {
  // Many times are up by chance; dropping them early is worth missing a small step.
  constexpr double screeningRisk = 0.2;
  SeriesGauge gauge(runner_, change, trialPurpose);
  const double least = gauge.rule().scale.leastDistance();
  const Contrast contrast =
      sample(gauge, {.least = least, .ruleOut = least, .missRisk = screeningRisk});
  change.before = contrast.before;
  change.after = contrast.after;
  if (contrast.finding == Finding::Worse)
    add(Kind::Slows, change);
}

/// Says so if the revert only gives up what the culprit had gained.
void SideEffects::addExactLoss(const Job& job, const Change& loss) {
  add(Kind::Slows, loss);
  const std::string& good = regression_.changes.at(0).good;
  if (!runner_.compiler(job.compiler).has(good))
    return;
  SeriesGauge gauge(runner_, loss, trialPurpose);
  if (const std::optional<Reading> old = gauge.read(good);
      old && !gauge.rule().scale.isWorse(old->value, loss.after))
    effects_.back().text += ", no worse than before the culprit";
}

/// Both sides must come from the same kind of build. What is stored may be from a prebuilt compiler
/// or from one with stale objects, and the revert would get the credit for the difference.
Results SideEffects::measureClean(const std::string& revision, const Job& job,
                                  const Programs& programs) {
  const std::string identity =
      runner_.compiler(job.compiler).build(revision, Freshness::Clean).identity;
  Results results = runner_.measure(revision, job, programs, {trialPurpose});
  if (std::ranges::all_of(results, [&](const auto& entry) {
        return entry.second.cleanBuild && entry.second.compilerHash == identity;
      }))
    return results;
  return runner_.measure(revision, job, programs,
                         {.purpose = trialPurpose, .recompile = true, .cleanBuild = true});
}

void SideEffects::compare(const Job& job) {
  const Programs programs = runner_.allPrograms(job);
  const Results without = measureClean(pair_.base, job, programs);
  const Results with = measureClean(pair_.reverted, job, programs);
  Changes losses;
  Changes gains;
  for (const auto& [test, result] : with) {
    const Thresholds& thresholds = runner_.config().thresholds;
    std::ranges::move(worsenings(without.at(test), result, job, thresholds),
                      std::back_inserter(losses));
    std::ranges::move(worsenings(result, without.at(test), job, thresholds),
                      std::back_inserter(gains));
  }
  for (Change& loss : bySeverity(losses)) {
    loss.good = pair_.base;
    loss.bad = pair_.reverted;
    if (loss.isFailure())
      confirmFailure(loss);
    else if (loss.noisy)
      confirmTime(loss);
    else
      addExactLoss(job, loss);
  }
  for (Change& gain : bySeverity(gains)) {
    const auto isCure = [&](const Change& change) { return change.sameSeries(gain); };
    if (gain.noisy || gain.statusAfter == Status::Unbuildable ||
        std::ranges::any_of(regression_.changes, isCure))
      continue;
    std::swap(gain.before, gain.after);
    std::swap(gain.statusBefore, gain.statusAfter);
    add(Kind::Improves, gain);
  }
  for (const auto& [test, cause] : runner_.unavailable(job))
    effects_.push_back({Kind::LeftOut, job.name, test, "", {}, {}, firstLine(cause)});
}

Effects SideEffects::find() {
  Compiler& compiler = runner_.compiler(regression_.compiler);
  const Build build = compiler.build(pair_.reverted, Freshness::Clean);
  if (!build.succeeded()) {
    if (compiler.build(pair_.base).succeeded())
      effects_.push_back({Kind::Breaks, "", buildTest, metric::status, 0, 1,
                          "with the revert, the compiler does not build: " + build.failure});
    return effects_;
  }
  for (const Job& job : runner_.config().jobs) {
    try {
      if (job.compiler == regression_.compiler)
        compare(job);
    } catch (const Fault& fault) {
      effects_.push_back(
          {.kind = Kind::Unchecked, .job = job.name, .text = firstLine(fault.what())});
    }
  }
  return effects_;
}

RevertEffect findCure(Runner& runner, const Change& change, const Pair& pair) {
  constexpr int mostPairs = 60;
  SeriesGauge gauge = gaugeAt(runner, change, pair.base);
  RevertEffect effect = judgeCure(gauge, change, gauge.rule().scale, pair,
                                  {mostPairs, runner.config().measure.confirmSeconds});
  if (change.isFailure() && !change.noisy && effect.without == 1) {
    const std::string_view now = nameOf(gauge.statusAt(pair.reverted));
    effect.text = effect.kind == Kind::Cures
                      ? fmt::format("{} -> {}", nameOf(gauge.statusAt(pair.base)), now)
                      : fmt::format("still {}", now);
  }
  return effect;
}

} // namespace

SeriesGauge gaugeAt(Runner& runner, Change change, const std::string& base) {
  const Job& job = *runner.findJob(change.job);
  if (const Program* program = runner.findProgram(job, change.test)) {
    const Result result =
        runner.measure(base, job, {program}, {trialPurpose, aspect::runCount}).at(change.test);
    change.behaviour = result.behaviour();
    if (stageOf(result.status) == stageOf(change.statusAfter)) {
      change.statusAfter = result.status;
      change.detail = result.detail;
    }
  }
  return {runner, change, trialPurpose};
}

bool isObservable(Runner& runner, const Regression& regression, const std::string& revision) {
  return std::ranges::all_of(regression.changes, [&](const Change& change) {
    return !SeriesGauge::isMeasurable(runner, change) ||
           gaugeAt(runner, change, revision).read(revision).has_value();
  });
}

Effects findCures(Runner& runner, const Regression& regression, const Pair& pair) {
  Effects effects;
  for (const Change& change : bySeverity(regression.changes))
    if (SeriesGauge::isMeasurable(runner, change))
      effects.push_back(findCure(runner, change, pair));
  if (effects.empty())
    effects.push_back(
        {.kind = Kind::Unchecked, .text = "none of its jobs and tests is in the config any more"});
  return effects;
}

Effects findSideEffects(Runner& runner, const Regression& regression, const Pair& pair) {
  return SideEffects(runner, regression, pair).find();
}

} // namespace nightjar
