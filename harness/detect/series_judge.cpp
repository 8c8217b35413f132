#include "harness/detect/series_judge.h"

#include "harness/detect/flips.h"
#include "harness/detect/noisy_judge.h"

#include <algorithm>
#include <cmath>

namespace nightjar {
namespace {

std::vector<Shift> judgeExact(Values values, Values scaled, const Sensitivity& sensitivity) {
  std::vector<Shift> shifts;
  std::vector<Move> small;
  for (std::size_t i = 1; i < values.size(); ++i) {
    if (reaches(values[i - 1], values[i], sensitivity.step))
      shifts.push_back({i - 1, i, values[i - 1], values[i], false, false, true, true, {{i}}});
    else if (values[i] != values[i - 1])
      small.push_back({i - 1, i, scaled[i] - scaled[i - 1]});
  }
  for (std::size_t i = 0; i < shifts.size(); ++i) {
    Shift& step = shifts[i];
    const std::size_t end = i + 1 < shifts.size() ? shifts[i + 1].to : values.size();
    step.news = !isFlip(values, {step.to, end, step.before, step.after}, 0);
  }
  for (const Move& move : driftsOf(small, sensitivity.drift)) {
    Shift& drift = shifts.emplace_back(driftOver(values, move, false));
    drift.before = drift.after = values[move.from];
    for (std::size_t i = move.from; i < move.to; ++i)
      if (!reaches(values[i], values[i + 1], sensitivity.step))
        drift.after += values[i + 1] - values[i];
  }
  return shifts;
}

/// Differences between runs are no sign of noise if each run's samples agree, or if they nearly all
/// go the same way.
bool provesExact(const SeriesHistory& history, double noise, double tolerance) {
  const Values values = history.values;
  if (values.size() < shortHistory)
    return history.spread < tolerance;
  std::size_t rises = 0;
  std::size_t falls = 0;
  for (std::size_t i = 1; i < values.size(); ++i) {
    rises += values[i] > values[i - 1] ? 1 : 0;
    falls += values[i] < values[i - 1] ? 1 : 0;
  }
  return noise < tolerance || (history.spreadRuns != 0 && history.spread == 0) ||
         10 * std::min(rises, falls) < rises + falls;
}

} // namespace

Sensitivity Sensitivity::among(std::size_t series) {
  const auto count = static_cast<double>(std::max<std::size_t>(series, 1));
  return {.provisionalRisk = std::min(1e-3, 0.05 / count),
          .confirmedRisk = std::min(1e-5, 5e-4 / count)};
}

std::vector<Shift> judgeSeries(const SeriesHistory& history, const Sensitivity& sensitivity) {
  const Values values = history.values;
  if (values.size() < 2)
    return {};
  const auto [least, most] = extremesOf(values);
  if (least > 0 ? !reaches(least, most, std::min(sensitivity.step, sensitivity.drift))
                : least == most)
    return {};
  const std::vector<double> scaled = onRelativeScale(values);
  if (values.size() >= 4 * shortHistory && !history.shouldBeExact && isPlainNoise(scaled))
    return {};
  const double noise = noiseOf(scaled);
  if (history.shouldBeExact && provesExact(history, noise, sensitivity.step / 4))
    return judgeExact(values, scaled, sensitivity);
  return judgeNoisy(history, sensitivity, scaled, noise);
}

std::vector<Shift> judgeFailures(Values failed) {
  std::vector<Shift> shifts;
  for (std::size_t at = 1; at < failed.size(); ++at) {
    if (failed[at] == failed[at - 1])
      continue;
    std::size_t end = at;
    while (end < failed.size() && failed[end] == failed[at])
      ++end;
    const bool fails = failed[at] != 0;
    const bool once = end - at == 1;
    // One failure between two passes is flakiness.
    const bool fluke = once && end < failed.size();
    const bool news = fails && !fluke && !isFlip(failed, {at, end, 0, 1}, 0);
    shifts.push_back(
        {at - 1, at, failed[at - 1], failed[at], false, false, !fails || !once, news, {{at}}});
  }
  return shifts;
}

RunValue summarise(Values samples) {
  // A sample is an outlier only if it is far off both among the others and in itself.
  constexpr double deviations = 5;
  constexpr double fraction = 0.05;
  thread_local std::vector<double> finite;
  thread_local std::vector<double> distances;
  finite.clear();
  for (const double sample : samples)
    if (std::isfinite(sample))
      finite.push_back(sample);
  if (finite.size() < 2)
    return {finite.empty() ? NAN : finite[0], -1};
  std::ranges::sort(finite);
  const double middle = finite[(finite.size() - 1) / 2];
  double limit = fraction * std::abs(middle);
  if (finite.back() - finite.front() > limit) {
    distances.clear();
    for (const double sample : finite)
      distances.push_back(std::abs(sample - middle));
    limit = std::max(limit, deviations * middleOf(distances));
  }
  double sum = 0;
  double squares = 0;
  double count = 0;
  for (const double sample : finite) {
    if (const double offset = sample - middle; std::abs(offset) <= limit) {
      sum += offset;
      squares += offset * offset;
      ++count;
    }
  }
  const double mean = middle + sum / count;
  if (!std::isfinite(mean))
    return {middle, -1};
  const double error = std::sqrt(std::max(0.0, squares - sum * sum / count) / (count - 1) / count);
  return {mean, error == 0 ? 0 : error / std::abs(mean)};
}

} // namespace nightjar
