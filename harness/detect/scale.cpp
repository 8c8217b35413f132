#include "harness/detect/scale.h"

#include <algorithm>
#include <cmath>

namespace nightjar {

bool Scale::isWorse(double before, double after, double share) const {
  constexpr double rounding = 1 - 1e-12;
  return after > before &&
         after - before >= std::max(floor, std::abs(before) * threshold) * share * rounding;
}

double Scale::distance(double before, double after) const {
  constexpr double tiny = 1e-9;
  return kind == Kind::Ratio ? std::log(std::max(after, tiny) / std::max(before, tiny))
                             : after - before;
}

double Scale::leastDistance() const {
  constexpr double leastFailureRate = 0.05;
  if (kind == Kind::Failure)
    return leastFailureRate;
  return kind == Kind::Ratio ? std::log1p(threshold) : floor;
}

std::optional<MetricRule> ruleFor(const std::string& metric, const Target& target,
                                  const Thresholds& thresholds) {
  // Starting a process varies by about a millisecond, and a longer comment in a wrapper script
  // costs its shell some thousand instructions.
  constexpr double leastSeconds = 0.005;
  constexpr double leastCompileInstructions = 100'000;
  const auto ratio = [](double threshold, double floor = 0) {
    return Scale{Scale::Kind::Ratio, threshold, floor};
  };
  if (metric == metric::status)
    return MetricRule{.aspects = aspect::runTime};
  if (!metric.empty() && metric == target.metric)
    return MetricRule{ratio(thresholds.instructions), false, true, aspect::runTime};
  if (metric == metric::runInstructions)
    return MetricRule{ratio(thresholds.instructions), true, true, aspect::runCount};
  if (metric == metric::compileInstructions)
    return MetricRule{ratio(thresholds.instructions, leastCompileInstructions), true, false,
                      aspect::compileCount};
  if (metric == metric::textSize)
    return MetricRule{ratio(thresholds.size)};
  if (metric == metric::runTime)
    return MetricRule{ratio(thresholds.time, leastSeconds), false, true, aspect::runTime,
                      !target.emulated};
  if (metric == metric::runMemory)
    return MetricRule{ratio(thresholds.time), false, true, aspect::runTime, false};
  if (metric == metric::compileMemory)
    return MetricRule{ratio(thresholds.time), false, false, aspect::compileTime, false};
  if (metric == metric::compileTime)
    return MetricRule{ratio(thresholds.time, leastSeconds), false, false, aspect::compileTime};
  return std::nullopt;
}

} // namespace nightjar
