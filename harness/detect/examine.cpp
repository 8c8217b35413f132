#include "harness/detect/examine.h"

#include "harness/detect/difference.h"
#include "harness/detect/series_gauge.h"
#include "harness/support/error.h"
#include "harness/support/log.h"
#include "harness/support/stopwatch.h"

#include <algorithm>
#include <cmath>

namespace nightjar {
namespace {

constexpr const char* confirming = "confirm";

class Examiner {
public:
  Examiner(Runner& runner, const Job& job, const Programs& programs, Comparison& comparison)
      : runner_(runner), job_(job), programs_(programs), comparison_(comparison),
        good_(comparison.earlier->id), bad_(comparison.later.id) {}

  /// Returns false if a stored result of the earlier revision no longer holds.
  bool confirmChanges();

private:
  enum class Repeat { Same, Moved, Varies };

  Changes candidates() const;
  Results recheck(const std::string& revision, const Changes& changes) const;
  Repeat repeatFailure(const Change& change) const;
  Repeat repeatAmount(Change& change, const Results& before, const Results& after) const;
  void confirmByInterleaving(Changes changes);

  Runner& runner_;
  const Job& job_;
  const Programs& programs_;
  Comparison& comparison_;
  const std::string& good_;
  const std::string& bad_;
};

Changes Examiner::candidates() const {
  Changes found;
  for (const Program* program : programs_) {
    for (Change& change :
         worsenings(comparison_.before.at(program->test), comparison_.after.at(program->test), job_,
                    runner_.config().thresholds)) {
      change.good = good_;
      change.bad = bad_;
      found.push_back(std::move(change));
    }
  }
  return found;
}

/// Measures the exact amounts among `changes` again, a metric at a time so that they run in
/// parallel.
Results Examiner::recheck(const std::string& revision, const Changes& changes) const {
  std::map<std::string, Programs> byMetric;
  for (const Change& change : changes)
    if (!change.noisy && !change.isFailure())
      byMetric[change.metric].push_back(runner_.findProgram(job_, change.test));
  Results results;
  for (const auto& [name, programs] : byMetric) {
    const Plan plan{.purpose = confirming,
                    .aspects = ruleFor(name, job_.target, runner_.config().thresholds)->aspects,
                    .anew = true,
                    .recount = true};
    for (auto& [test, result] : runner_.measure(revision, job_, programs, plan))
      results[test + name] = std::move(result);
  }
  return results;
}

Examiner::Repeat Examiner::repeatFailure(const Change& change) const {
  constexpr int mostRounds = 3;
  constexpr double patienceSeconds = 20;
  SeriesGauge gauge(runner_, change, confirming);
  int rounds = 0;
  int goodPasses = 0;
  int badFails = 0;
  for (const Stopwatch watch; rounds < mostRounds && watch.seconds() < patienceSeconds; ++rounds) {
    const std::optional<Reading> before = gauge.read(good_, Gauge::Effort::Sample);
    const std::optional<Reading> after = gauge.read(bad_, Gauge::Effort::Sample);
    goodPasses += before && before->value == 0 ? 1 : 0;
    badFails += after && after->value == 1 ? 1 : 0;
  }
  if (goodPasses == 0)
    return Repeat::Moved;
  return goodPasses == rounds && badFails == rounds ? Repeat::Same : Repeat::Varies;
}

Examiner::Repeat Examiner::repeatAmount(Change& change, const Results& before,
                                        const Results& after) const {
  SeriesGauge gauge(runner_, change, confirming);
  const auto agrees = [&](const std::optional<Reading>& reading, double value) {
    return reading && std::abs(reading->value - value) <= value * gauge.rule().scale.threshold / 5;
  };
  const std::optional<Reading> old = gauge.interpret(before.at(change.test + change.metric));
  const std::optional<Reading> now = gauge.interpret(after.at(change.test + change.metric));
  if (agrees(old, change.before) && agrees(now, change.after))
    return Repeat::Same;
  const bool steady = !old || !now ||
                      (agrees(gauge.read(good_, Gauge::Effort::Sample), old->value) &&
                       agrees(gauge.read(bad_, Gauge::Effort::Sample), now->value));
  return steady ? Repeat::Moved : Repeat::Varies;
}

void Examiner::confirmByInterleaving(Changes changes) {
  constexpr int mostPairs = 40;
  // A night sees many times that are up by chance; dropping them early is worth missing a small
  // step.
  constexpr double screeningRisk = 0.2;
  std::ranges::sort(changes, std::greater(), [](const Change& change) {
    return change.isFailure() ? HUGE_VAL : change.after / change.before;
  });
  Strings untold;
  const Stopwatch watch;
  for (Change& change : changes) {
    const double secondsLeft = runner_.config().measure.confirmSeconds - watch.seconds();
    const bool isTime = change.metric == metric::runTime || change.metric == metric::compileTime;
    SeriesGauge gauge(runner_, change, confirming);
    const Scale& scale = gauge.rule().scale;
    const double least = scale.leastDistance();
    Contrast contrast;
    if (!isTime || leastPairs * (change.before + change.after) < secondsLeft)
      contrast = interleave(gauge, good_, bad_, scale,
                            change.isFailure() ? Question{.least = least, .ruleOut = 3 * least}
                                               : Question{least, least, 0, screeningRisk},
                            {mostPairs, secondsLeft});
    if (contrast.finding == Finding::Worse) {
      change.before = contrast.before;
      change.after = contrast.after;
      comparison_.changes.push_back(change);
    } else if (change.isFailure()) {
      comparison_.unsettled.insert(change.test);
    } else if (contrast.finding == Finding::Unclear) {
      untold.push_back(change.test + " " + change.metric);
    }
  }
  if (!untold.empty())
    comparison_.notes.push_back("looked worse, but too noisy to tell within confirm_seconds: " +
                                join(untold, ", "));
}

bool Examiner::confirmChanges() {
  Changes changes = candidates();
  if (changes.empty())
    return true;
  log::note("{}: measuring {} again on both sides", job_.name,
            plural(changes.size(), "possible change"));
  const Results before = recheck(good_, changes);
  const Results after = recheck(bad_, changes);
  Changes noisy;
  for (Change& change : changes) {
    const Repeat repeat = change.noisy         ? Repeat::Varies
                          : change.isFailure() ? repeatFailure(change)
                                               : repeatAmount(change, before, after);
    if (repeat == Repeat::Moved)
      return false;
    change.noisy = repeat == Repeat::Varies;
    (change.noisy ? noisy : comparison_.changes).push_back(change);
  }
  confirmByInterleaving(std::move(noisy));
  return true;
}

/// A revision is blamed for not building only if the earlier one still does.
void confirmBuildFailure(Runner& runner, const Job& job, Comparison& comparison) {
  if (const CompilerConfig& config = runner.compiler(job.compiler).config();
      config.build.empty() && !config.prebuilt.empty())
    throw Fault("{}", buildFailure(comparison.after));
  const std::string& good = comparison.earlier->id;
  const Build build = runner.compiler(job.compiler).build(good, Freshness::Clean);
  if (!build.succeeded())
    throw Fault(
        "neither {} nor the earlier {} builds, so the recipe or this machine is at fault: {}",
        shortId(comparison.later.id), shortId(good), build.failure);
  comparison.changes.push_back({.job = job.name,
                                .target = job.target.name,
                                .test = buildTest,
                                .metric = metric::status,
                                .good = good,
                                .bad = comparison.later.id,
                                .after = 1,
                                .statusAfter = Status::Unbuildable,
                                .detail = buildFailure(comparison.after)});
}

} // namespace

std::string buildFailure(const Results& results) {
  for (const auto& [test, result] : results)
    if (result.status == Status::Unbuildable)
      return result.detail;
  return "";
}

Comparison survey(Runner& runner, const Job& job, const std::string& revision,
                  const Programs& programs, const Plan& plan) {
  Results results = runner.measure(revision, job, programs, plan);
  return {.job = job.name,
          .target = job.target.name,
          .later = runner.describe(job.compiler, revision),
          .after = std::move(results)};
}

Comparison examine(Runner& runner, const Job& job, const std::string& earlier,
                   const std::string& later, const Programs& programs, const std::string& purpose) {
  bool distrusted = false;
  bool retriedBuild = false;
  bool retriedFailures = false;
  for (;;) {
    Results before = runner.measure(earlier, job, programs, {.purpose = purpose});
    Comparison comparison = survey(runner, job, later, programs, {.purpose = purpose});
    comparison.earlier = runner.describe(job.compiler, earlier);
    comparison.before = std::move(before);

    if (!buildFailure(comparison.after).empty()) {
      if (!std::exchange(retriedBuild, true) &&
          runner.compiler(job.compiler).build(later, Freshness::Again).succeeded())
        continue;
      confirmBuildFailure(runner, job, comparison);
      return comparison;
    }
    if (!Examiner(runner, job, programs, comparison).confirmChanges()) {
      if (std::exchange(distrusted, true))
        throw Fault("{} gives other results each time it is measured; is something changing this "
                    "machine's tools right now?",
                    shortId(earlier));
      log::note("{}: {} no longer gives its stored results, so something around the compiler has "
                "changed; measuring both revisions again",
                job.name, shortId(earlier));
      runner.distrustResults(job.compiler);
      continue;
    }
    for (const std::string& test : comparison.unsettled)
      comparison.notes.push_back(test + " failed, but not reliably enough to bisect");
    if (comparison.unsettled.empty() || std::exchange(retriedFailures, true))
      return comparison;
    // The failed run has no numbers to compare; a second may.
    Programs again;
    for (const std::string& test : comparison.unsettled) {
      log::warning("{}: {} ended as {} at {}, but that does not repeat", job.name, test,
                   nameOf(comparison.after.at(test).status), shortId(later));
      again.push_back(runner.findProgram(job, test));
    }
    runner.measure(later, job, again, {.purpose = purpose, .anew = true});
  }
}

} // namespace nightjar
