#include "harness/detect/moves.h"

#include <algorithm>
#include <cmath>

namespace nightjar {
namespace {

/// What each must take off the sum of squares, in variances of the noise.
constexpr double stepPrice = 10;
constexpr double rampPrice = 14;
constexpr std::size_t shortestRamp = 6;
constexpr std::size_t mostStepsInRamp = 3;

class RampFitter {
public:
  explicit RampFitter(Values values) : sums_(values), moments_(weighted(values)) {}

  const Sums& sums() const { return sums_; }
  /// The best ramp when each stretch of `bounds` has a level of its own besides.
  Move fit(const Bounds& bounds) const;
  /// The mean over [from, to) of what the ramp leaves.
  double levelBeside(const Move& ramp, std::size_t from, std::size_t to) const {
    return sums_.mean(from, to) -
           ramp.size * shapeOver(ramp, from, to).sum / static_cast<double>(to - from);
  }

private:
  /// Sums of the ramp's shape, which rises from 0 to 1.
  struct Shape {
    double sum = 0;
    double squares = 0;
    double timesValues = 0;
  };

  static std::vector<double> weighted(Values values) {
    std::vector<double> products(values.size());
    for (std::size_t i = 0; i < values.size(); ++i)
      products[i] = static_cast<double>(i) * values[i];
    return products;
  }
  Shape shapeOver(const Move& ramp, std::size_t from, std::size_t to) const;
  Move sized(Move ramp, const Bounds& bounds) const;

  Sums sums_;
  Sums moments_;
};

RampFitter::Shape RampFitter::shapeOver(const Move& ramp, std::size_t from, std::size_t to) const {
  const std::size_t foot = std::clamp(ramp.from, from, to);
  const std::size_t top = std::clamp(ramp.to, from, to);
  const auto origin = static_cast<double>(ramp.from);
  const auto length = static_cast<double>(ramp.to - ramp.from);
  const auto rising = static_cast<double>(top - foot);
  const auto above = static_cast<double>(to - top);
  const double centre = static_cast<double>(foot) - origin + (rising - 1) / 2;
  return {above + rising * centre / length,
          above + rising * (centre * centre + (rising * rising - 1) / 12) / (length * length),
          sums_.sum(top, to) + (moments_.sum(foot, top) - origin * sums_.sum(foot, top)) / length};
}

Move RampFitter::sized(Move ramp, const Bounds& bounds) const {
  double variation = 0;
  double covariation = 0;
  for (std::size_t i = 1; i < bounds.size(); ++i) {
    const Shape shape = shapeOver(ramp, bounds[i - 1], bounds[i]);
    variation +=
        shape.squares - shape.sum * shape.sum / static_cast<double>(bounds[i] - bounds[i - 1]);
    covariation += shape.timesValues - shape.sum * sums_.mean(bounds[i - 1], bounds[i]);
  }
  ramp.size = variation > 1e-9 ? covariation / variation : 0;
  ramp.gain = ramp.size * covariation;
  return ramp;
}

Move RampFitter::fit(const Bounds& bounds) const {
  constexpr int mostRounds = 6;
  Move best = sized({bounds.front(), bounds.back() - 1}, bounds);
  const auto consider = [&](std::size_t from, std::size_t to) {
    if (const Move ramp = sized({from, to}, bounds); ramp.gain > best.gain)
      best = ramp;
  };
  // One end at a time, until neither moves.
  double gain = -1;
  for (int round = 0; round < mostRounds && best.gain > gain; ++round) {
    gain = best.gain;
    for (std::size_t from = bounds.front(); from + shortestRamp <= best.to; ++from)
      consider(from, best.to);
    for (std::size_t to = best.from + shortestRamp; to < bounds.back(); ++to)
      consider(best.from, to);
  }
  return best;
}

double explainedBy(const Sums& sums, const Bounds& bounds) {
  double explained = 0;
  for (std::size_t i = 1; i < bounds.size(); ++i)
    explained += sums.explained(bounds[i - 1], bounds[i]);
  return explained;
}

std::vector<Move> stepsBeside(const RampFitter& fitter, const Move& ramp, const Bounds& bounds) {
  std::vector<Move> steps;
  for (std::size_t i = 1; i + 1 < bounds.size(); ++i) {
    const double size = fitter.levelBeside(ramp, bounds[i], bounds[i + 1]) -
                        fitter.levelBeside(ramp, bounds[i - 1], bounds[i]);
    const auto before = static_cast<double>(bounds[i] - bounds[i - 1]);
    const auto after = static_cast<double>(bounds[i + 1] - bounds[i]);
    steps.push_back(
        {bounds[i] - 1, bounds[i], size, size * size * before * after / (before + after)});
  }
  return steps;
}

/// `flight` bounds stretches whose levels all rise, or all fall.
std::vector<Move> explainFlight(const RampFitter& fitter, const Bounds& flight, double variance) {
  std::vector<Move> steps = stepsBeside(fitter, {0, 1}, flight);
  std::vector<Move> best = steps;
  if (flight.back() - flight.front() <= shortestRamp)
    return best;
  double bestWorth =
      explainedBy(fitter.sums(), flight) - stepPrice * variance * static_cast<double>(steps.size());
  std::ranges::sort(steps, std::greater(), [](const Move& step) { return std::abs(step.size); });
  Bounds kept = {flight.front(), flight.back()};
  for (std::size_t count = 0; count < steps.size() && count <= mostStepsInRamp; ++count) {
    const Move ramp = fitter.fit(kept);
    const double worth = explainedBy(fitter.sums(), kept) + ramp.gain -
                         (rampPrice + stepPrice * static_cast<double>(count)) * variance;
    if (worth > bestWorth) {
      bestWorth = worth;
      best = stepsBeside(fitter, ramp, kept);
      best.push_back(ramp);
    }
    kept.insert(std::ranges::lower_bound(kept, steps[count].to), steps[count].to);
  }
  return best;
}

void addDrifts(std::span<const Move> moves, double least, double sign, std::vector<Move>& drifts) {
  Move sum;
  Move peak;
  double largestStep = 0;
  const auto finish = [&] {
    if (sign * peak.size >= least && 2 * largestStep <= sign * peak.size)
      drifts.push_back(peak);
    sum = peak = {};
    largestStep = 0;
  };
  for (const Move& move : moves) {
    if (sum.size == 0)
      sum.from = move.from;
    sum = {sum.from, std::max(sum.to, move.to), sum.size + move.size, sum.gain + move.gain};
    if (sign * sum.size > sign * peak.size) {
      peak = sum;
      largestStep = std::max(largestStep, move.isRamp() ? 0 : sign * move.size);
    } else if (sign * sum.size <= 0 || sign * (peak.size - sum.size) >= least / 2) {
      finish();
    }
  }
  finish();
}

} // namespace

std::vector<Move> movesOf(Values values, const Bounds& bounds, double noise) {
  const RampFitter fitter(values);
  const std::vector<Move> steps = stepsBeside(fitter, {0, 1}, bounds);
  std::vector<Move> moves;
  for (std::size_t first = 0, end = 0; first < steps.size(); first = end) {
    Bounds flight = {bounds[first]};
    for (; end < steps.size() && (steps[end].size > 0) == (steps[first].size > 0); ++end)
      flight.push_back(steps[end].to);
    flight.push_back(bounds[end + 1]);
    for (const Move& move : explainFlight(fitter, flight, noise * noise))
      moves.push_back(move);
  }
  std::ranges::sort(moves, {}, &Move::from);
  return moves;
}

std::pair<double, double> endsOf(Values values, const Move& move) {
  const std::size_t count = std::min<std::size_t>(move.from + 1, 5);
  const double before = middleOf(values.subspan(move.from + 1 - count, count));
  const auto [least, most] = extremesOf(values);
  return {before, isLogarithmic(least, most) ? before * std::exp(move.size)
                                             : before + move.size * std::max(most, -least)};
}

std::vector<Move> driftsOf(std::span<const Move> moves, double least) {
  std::vector<Move> drifts;
  addDrifts(moves, least, 1, drifts);
  addDrifts(moves, least, -1, drifts);
  return drifts;
}

} // namespace nightjar
