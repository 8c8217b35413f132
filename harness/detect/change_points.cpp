#include "harness/detect/change_points.h"

#include "harness/detect/moves.h"

#include <algorithm>
#include <cmath>

namespace nightjar {
namespace {

/// In variances of the noise.
constexpr double penalty = 30;
constexpr double leastProminence = 29;
/// How far from a boundary points still count as close by.
constexpr std::size_t vicinity = 20;
/// Excursions up to this long are spikes.
constexpr std::size_t spikeReach = 3;

ChangePoint stepAt(Values values, std::size_t index, std::size_t before, std::size_t after) {
  return {index, index - 1, index, middleOf(values.subspan(index - before, before)),
          middleOf(values.subspan(index, after))};
}

ChangePoint driftOver(Values values, const Move& move) {
  const auto [before, after] = endsOf(values, move);
  return {(move.from + move.to + 1) / 2, move.from, move.to, before, after};
}

/// Of a series without noise. A single point that returns is still a spike.
std::vector<ChangePoint> byThreshold(Values values, Values scaled) {
  std::vector<double> clipped = clipSpikes(scaled, 1, 0);
  clipped.back() = scaled.back();
  std::vector<ChangePoint> points;
  std::vector<Move> small;
  for (std::size_t i = 1; i < values.size(); ++i) {
    const double size = clipped[i] - clipped[i - 1];
    if (std::abs(size) >= leastStep)
      points.push_back(stepAt(values, i, 1, 1));
    else if (size != 0)
      small.push_back({i - 1, i, size});
  }
  for (const Move& drift : driftsOf(small, leastDrift))
    points.push_back(driftOver(values, drift));
  return points;
}

/// Joins each stretch that is too short to the neighbour whose level is nearer.
Bounds withoutShortStretches(const Sums& sums, const Bounds& bounds, std::size_t shortest) {
  Bounds kept = {0};
  for (std::size_t i = 1; i < bounds.size(); ++i) {
    const std::size_t start = kept.back();
    if (start != 0 && i + 1 < bounds.size() && bounds[i] - start < shortest) {
      const double level = sums.mean(start, bounds[i]);
      if (std::abs(level - sums.mean(kept[kept.size() - 2], start)) >
          std::abs(level - sums.mean(bounds[i], bounds[i + 1])))
        continue;
      kept.pop_back();
    }
    kept.push_back(bounds[i]);
  }
  return kept;
}

/// The spread of the whole series in units of its noise, up to a limit, so that one huge step does
/// not hide all others.
double restlessness(Values values, const Sums& sums, double noise) {
  constexpr double most = 6;
  const double mean = sums.mean(0, values.size());
  double squares = 0;
  for (const double value : values)
    squares += (value - mean) * (value - mean);
  return std::clamp(std::sqrt(squares / static_cast<double>(values.size())) / noise, 1.0, most);
}

std::vector<ChangePoint> byProminence(Values values, Values scaled, double noise) {
  const std::size_t reach = std::clamp<std::size_t>(values.size() / 6, 1, spikeReach);
  const std::vector<double> clipped = clipSpikes(scaled, reach, 2 * noise);
  const Sums sums(clipped);
  const Bounds bounds =
      withoutShortStretches(sums, partition(sums, penalty * noise * noise), reach + 2);
  const double unit = noise * std::sqrt(restlessness(clipped, sums, noise));
  // In a short series no level can last long, so lengths count as if it had 100 points.
  const double stretch = std::max(1.0, 100 / static_cast<double>(values.size()));

  std::vector<ChangePoint> points;
  for (std::size_t i = 1; i + 1 < bounds.size(); ++i) {
    const std::size_t at = bounds[i];
    const std::size_t before = std::min(vicinity, at - bounds[i - 1]);
    const std::size_t after = std::min(vicinity, bounds[i + 1] - at);
    const double size = std::abs(sums.mean(at, at + after) - sums.mean(at - before, at));
    const double length =
        std::min<double>(vicinity, stretch * static_cast<double>(std::min(before, after)));
    if (size >= leastStep && size / unit * length >= leastProminence && at > reach / 2)
      points.push_back(stepAt(values, at, before, after));
  }

  const std::vector<Move> moves = movesOf(clipped, bounds, noise);
  std::vector<ChangePoint> drifts;
  for (const Move& ramp : moves) {
    if (static_cast<double>(ramp.to - ramp.from) * stretch < vicinity || !ramp.isRamp())
      continue;
    const auto isStair = [&](const ChangePoint& point) {
      return ramp.from <= point.from && point.to <= ramp.to &&
             std::ranges::none_of(moves, [&](const Move& move) {
               return move.from == point.from && move.to == point.to;
             });
    };
    ChangePoint drift = driftOver(values, ramp);
    double steepest = 0;
    for (const ChangePoint& point : points) {
      if (const double size = std::abs(point.after - point.before);
          isStair(point) && size > steepest) {
        steepest = size;
        drift.index = point.index;
      }
    }
    if (std::erase_if(points, isStair) > 0 ||
        std::abs(ramp.size) >= std::max(leastDrift, 5 * noise))
      drifts.push_back(drift);
  }
  points.insert(points.end(), drifts.begin(), drifts.end());
  return points;
}

} // namespace

std::vector<ChangePoint> findChangePoints(Values values) {
  if (values.size() < 3)
    return {};
  const std::vector<double> scaled = onRelativeScale(values);
  const double noise = noiseOf(scaled);
  std::vector<ChangePoint> points = noise == 0
                                        ? byThreshold(values, scaled)
                                        : byProminence(values, scaled, std::max(noise, leastNoise));
  std::ranges::sort(points, {}, &ChangePoint::index);
  return points;
}

} // namespace nightjar
