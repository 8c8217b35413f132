#include "bisect/revert/trial.h"

#include "harness/detect/difference.h"
#include "harness/detect/examine.h"
#include "harness/detect/series_gauge.h"
#include "harness/formats/amounts.h"
#include "harness/support/error.h"

#include <algorithm>

namespace nightjar {
namespace {

constexpr const char* purpose = "revert";

/// The gauge of a change for runs that behave as the one at `base` does. The program may have a
/// wrong output there through another regression, and its cost can be compared all the same. And
/// what gave a wrong output at first may crash by now.
SeriesGauge gaugeAt(Runner& runner, Change change, const std::string& base) {
  const Job& job = *runner.findJob(change.job);
  if (const Program* program = runner.findProgram(job, change.test)) {
    const Result result =
        runner.measure(base, job, {program}, {purpose, aspect::runCount}).at(change.test);
    change.behaviour = result.behaviour();
    if (stageOf(result.status) == stageOf(change.statusAfter))
      change.statusAfter = result.status;
  }
  return {runner, change, purpose};
}

void checkCure(Runner& runner, const Change& change, const std::string& base,
               const std::string& reverted, Trial& trial) {
  const std::string name = change.job + " " + change.test;
  SeriesGauge gauge = gaugeAt(runner, change, base);
  const std::optional<Reading> before = gauge.read(base);
  const std::optional<Reading> after = gauge.read(reverted);
  if (!before || !after) {
    trial.notCured.push_back(
        fmt::format("{} {}: cannot be measured, because of another failure", name, change.metric));
    return;
  }
  Contrast contrast{.before = after->value, .after = before->value};
  if (change.noisy) {
    const Scale& scale = gauge.rule().scale;
    contrast = interleave(gauge, reverted, base, scale,
                          questionAbout(scale, scale.distance(change.before, change.after)),
                          {60, runner.config().measure.confirmSeconds});
  } else {
    const bool cured = change.isFailure()
                           ? before->value > after->value
                           : undoesStep(change, gauge.rule().scale, before->value, after->value);
    contrast.finding = cured ? Finding::Worse : Finding::NotWorse;
  }
  const bool cured = contrast.finding == Finding::Worse;
  std::string step;
  if (!change.isFailure())
    step = change.metric + " " + formatStep(change.metric, contrast.after, contrast.before);
  else if (change.noisy)
    step = fmt::format("fails in {:.0f}% of runs, and in {:.0f}% without the revert",
                       contrast.before * 100, contrast.after * 100);
  else if (cured)
    step = fmt::format("{} -> {}", nameOf(gauge.statusAt(base)), nameOf(gauge.statusAt(reverted)));
  else if (before->value == 0)
    step = "does not fail even without the revert";
  else
    step = fmt::format("still {}", nameOf(gauge.statusAt(reverted)));
  // A cured count can speak for a time that is too noisy to tell; nothing speaks for a failure.
  const bool undecided = contrast.finding == Finding::Unclear && !change.isFailure();
  (cured ? trial.cured : undecided ? trial.undecided : trial.notCured).push_back(name + " " + step);
}

void checkHarm(Runner& runner, const Job& job, const std::string& base, const std::string& reverted,
               Trial& trial) {
  const Programs programs = runner.allPrograms(job);
  const Plan plan{purpose, aspect::runCount};
  const Results before = runner.measure(base, job, programs, plan);
  const Results after = runner.measure(reverted, job, programs, plan);
  for (const auto& [test, result] : after)
    for (const Change& change :
         worsenings(before.at(test), result, job, runner.config().thresholds))
      if (!change.noisy)
        (change.isFailure() ? trial.broken : trial.slowed)
            .push_back(fmt::format("{} {} {}", job.name, test, formatChange(change)));
}

} // namespace

std::string Trial::describe() const {
  Strings parts;
  for (const auto& [heading, lines] :
       {std::pair("cures", &cured), std::pair("does not cure", &notCured),
        std::pair("too noisy to tell", &undecided), std::pair("breaks", &broken),
        std::pair("makes worse", &slowed), std::pair("not checked", &unchecked)})
    if (!lines->empty())
      parts.push_back(fmt::format("{}:\n{}", heading, indent(join(*lines, "\n"), "  ")));
  if (broken.empty() && unchecked.empty())
    parts.emplace_back("breaks no test");
  return join(parts, "\n");
}

bool isObservable(Runner& runner, const Regression& regression, const std::string& revision) {
  return std::ranges::all_of(regression.changes, [&](const Change& change) {
    return !SeriesGauge::isMeasurable(runner, change) ||
           gaugeAt(runner, change, revision).read(revision).has_value();
  });
}

Trial tryRevert(Runner& runner, const Regression& regression, const std::string& base,
                const std::string& reverted) {
  Trial trial;
  const Build build = runner.compiler(regression.compiler).build(reverted, Freshness::Clean);
  if (!build.succeeded()) {
    trial.broken.push_back("with the revert, the compiler does not build: " + build.failure);
    return trial;
  }
  for (const Job& job : runner.config().jobs) {
    try {
      if (job.compiler == regression.compiler)
        checkHarm(runner, job, base, reverted, trial);
    } catch (const Fault& fault) {
      trial.unchecked.push_back(job.name + ": " + firstLine(fault.what()));
    }
  }
  for (const Change& change : bySeverity(regression.changes))
    if (SeriesGauge::isMeasurable(runner, change))
      checkCure(runner, change, base, reverted, trial);
  if (trial.cured.empty() && trial.notCured.empty() && trial.undecided.empty())
    trial.unchecked.emplace_back("none of its jobs and tests is in the config any more");
  return trial;
}

} // namespace nightjar
