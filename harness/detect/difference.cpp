#include "harness/detect/difference.h"

#include <algorithm>

namespace nightjar {

bool areComparable(const Result& before, const Result& after, const std::string& metric) {
  const Samples* old = before.find(metric);
  const Samples* now = after.find(metric);
  const bool ofRun = !metric.starts_with("compile.") && metric != metric::textSize;
  return old != nullptr && now != nullptr && old->method == now->method &&
         (!ofRun || (!before.behaviour().empty() && before.behaviour() == after.behaviour()));
}

Changes worsenings(const Result& before, const Result& after, const Job& job,
                   const Thresholds& thresholds) {
  const Change common{.job = job.name,
                      .target = job.target.name,
                      .test = after.test,
                      .statusBefore = before.status,
                      .statusAfter = after.status,
                      .behaviour = after.behaviour()};
  Changes changes;
  if (stageOf(after.status) > stageOf(before.status)) {
    Change& failure = changes.emplace_back(common);
    failure.metric = metric::status;
    failure.after = 1;
    failure.detail = after.detail;
  }
  for (const auto& [name, samples] : after.metrics) {
    std::optional<MetricRule> rule = ruleFor(name, job.target, thresholds);
    if (!rule || !rule->alarms || !areComparable(before, after, name))
      continue;
    if (samples.isPerIteration())
      rule->scale.floor = 0;
    // The same bytes did not get slower, whatever the clock says.
    const bool unchanged = rule->ofRun ? before.executableHash == after.executableHash
                                       : before.compilerHash == after.compilerHash;
    // Noise only ever adds time, so the least sample is the steadiest.
    const double old = std::ranges::min(before.find(name)->values);
    const double now = std::ranges::min(samples.values);
    if (unchanged || !rule->scale.isWorse(old, now))
      continue;
    Change& change = changes.emplace_back(common);
    change.metric = name;
    change.before = old;
    change.after = now;
    change.noisy = !rule->exact;
  }
  return changes;
}

bool undoesStep(const Change& change, const Scale& scale, double with, double without) {
  constexpr double enough = 0.75;
  // Later commits may have scaled the step or added to it, so any way of sizing it will do.
  return scale.isWorse(without, with, 0.5) &&
         (without <= change.before || with - without >= enough * (change.after - change.before) ||
          1 - without / with >= enough * (1 - change.before / change.after));
}

} // namespace nightjar
