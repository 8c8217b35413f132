#include "dashboards/views/judgement.h"

#include "harness/detect/levels.h"

#include <algorithm>

namespace nightjar::views {
namespace {

constexpr std::size_t shortestHistory = 8;
/// The samples of one run agree better than runs do, so without a history only this much counts.
constexpr double leastUnprovenStep = 0.05;

} // namespace

double reachOf(double degrees) {
  constexpr double normal = 3.29;
  constexpr double withTwoDegrees = 31.6;
  // Wallace's approximation, which overshoots at the low end.
  return std::min(withTwoDegrees, std::sqrt(degrees * std::expm1(normal * normal /
                                                                 (std::max(degrees, 2.0) - 0.5))));
}

Noise estimateNoise(std::span<const double> values) {
  if (values.size() < shortestHistory)
    return {};
  const double level = std::abs(middleOf(values));
  const double deviation = noiseOf(values);
  if (deviation != 0 && !(deviation / level < 1e6))
    return {};
  // Each value takes part in two of the differences that the estimate is made from.
  const double degrees = 0.6 * static_cast<double>(values.size());
  return {deviation == 0 ? 0 : static_cast<float>(deviation / level),
          static_cast<float>(reachOf(degrees))};
}

Judgement judgeChange(const Reading& before, const Reading& after, const Metric& metric) {
  Judgement judgement;
  if (!before.cell.exists() || !after.cell.exists())
    return judgement;
  const double step = after.cell.value - before.cell.value;
  judgement.change = step == 0 ? 0 : step / std::abs(before.cell.value);
  judgement.worse = step != 0 && (step > 0) != metric.biggerIsBetter;

  double least = leastStep;
  double reach = 0;
  if (metric.exact && before.cell.error == 0 && after.cell.error == 0) {
    judgement.deviation = 0;
  } else if (before.noise.isKnown() || after.noise.isKnown()) {
    const Noise first = before.noise.isKnown() ? before.noise : after.noise;
    const Noise second = after.noise.isKnown() ? after.noise : before.noise;
    const double one = std::max(first.deviation, before.cell.error);
    const double other = std::max(second.deviation, after.cell.error);
    judgement.deviation = std::sqrt(one * one + other * other);
    reach = std::max(first.reach, second.reach);
  } else {
    least = metric.exact ? leastStep : leastUnprovenStep;
    if (before.cell.samples > 1 && after.cell.samples > 1) {
      judgement.deviation = std::hypot(before.cell.error, after.cell.error);
      reach = reachOf(before.cell.samples + after.cell.samples - 2);
    }
  }

  const double half = reach * judgement.deviation;
  const bool isRatio = before.cell.value > 0 && after.cell.value > 0 && half > 0;
  const double factor = isRatio ? std::exp(half) : 1;
  judgement.low = isRatio ? (1 + judgement.change) / factor - 1 : judgement.change - half;
  judgement.high = isRatio ? (1 + judgement.change) * factor - 1 : judgement.change + half;
  const bool mayBeNoise =
      std::isnan(half) ? metric.hasCounts : judgement.low <= 0 && judgement.high >= 0;
  judgement.significant = std::abs(judgement.change) >= least && !mayBeNoise;
  return judgement;
}

} // namespace nightjar::views
