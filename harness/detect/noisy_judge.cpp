#include "harness/detect/noisy_judge.h"

#include "harness/detect/flips.h"

#include <algorithm>

namespace nightjar {
namespace {

/// Up to this many runs at another level are a spike, or, at the end, a provisional step.
constexpr std::size_t spikeReach = 2;
/// A step that is not beyond doubt after so many runs is given up.
constexpr std::size_t longestProvisional = 16;
constexpr double penalty = 20;

/// Two-sided, by Wallace's approximation of Student's t.
double chanceOf(double t, double degrees) {
  return degrees < 1 ? 1 : std::erfc(std::sqrt((degrees - 0.5) * std::log1p(t * t / degrees) / 2));
}

class NoisyJudge {
public:
  NoisyJudge(const SeriesHistory& history, const Sensitivity& sensitivity, Values scaled,
             double noise);
  std::vector<Shift> run();

private:
  double residualVariance(std::size_t from, std::size_t to) const;
  double wander(const Move& besides) const;
  bool holds(std::size_t start, std::size_t at, std::size_t end) const;
  void judgeMoves();
  bool judgeStep(const Move& move);
  void judgeLastRuns();
  std::size_t spikesLike(double size, std::size_t end) const;
  Shift stepAt(std::size_t start, std::size_t at, std::size_t end) const;
  void locate(Shift& step, std::size_t start, std::size_t end) const;

  const Sensitivity& sensitivity_;
  Values values_;
  Values scaled_;
  double noise_;
  double degrees_;
  std::vector<double> clipped_;
  Sums sums_;
  Bounds bounds_;
  /// Of one point about its level.
  double variance_ = 0;
  std::vector<Shift> shifts_;
};

NoisyJudge::NoisyJudge(const SeriesHistory& history, const Sensitivity& sensitivity, Values scaled,
                       double noise)
    : sensitivity_(sensitivity), values_(history.values), scaled_(scaled),
      noise_(std::max({noise, leastNoise, scaled.size() < 2 * shortHistory ? history.spread : 0})),
      degrees_(0.8 * static_cast<double>(scaled.size() - 2)),
      clipped_(clipSpikes(scaled, spikeReach, 2.5 * noise_)), sums_(clipped_),
      bounds_{0, scaled.size()} {
  if (scaled.size() < shortHistory ||
      (scaled.size() < 2 * shortHistory && noise < 2 * history.spread))
    degrees_ += static_cast<double>(history.spreadRuns);
  if (noise == 0 && scaled.size() > 2)
    degrees_ = std::max(degrees_, 10.0);
}

double NoisyJudge::residualVariance(std::size_t from, std::size_t to) const {
  double squares = 0;
  std::size_t degrees = 0;
  for (std::size_t i = 1; i < bounds_.size(); ++i) {
    if (bounds_[i - 1] < from || bounds_[i] > to)
      continue;
    const double mean = sums_.mean(bounds_[i - 1], bounds_[i]);
    for (std::size_t point = bounds_[i - 1]; point < bounds_[i]; ++point)
      squares += (clipped_[point] - mean) * (clipped_[point] - mean);
    degrees += bounds_[i] - bounds_[i - 1] - 1;
  }
  return degrees == 0 ? 0 : squares / static_cast<double>(degrees);
}

/// How many times more a mean of many points varies than it would if they were independent. Real
/// timings wander, and the partition cuts the wandering into steps, so it is measured with only
/// `besides` and the sheer jumps taken out.
double NoisyJudge::wander(const Move& besides) const {
  constexpr std::size_t block = 4;
  constexpr double sheer = 5;
  // What chance alone adds to the ratio below.
  constexpr double allowance = 0.3;
  const std::size_t size = clipped_.size();
  if (size < 4 * block)
    return 1;
  std::vector<double> rest(size);
  for (std::size_t i = 1; i < size; ++i) {
    double jump = clipped_[i] - clipped_[i - 1];
    if (std::abs(jump) > sheer * noise_ && std::ranges::binary_search(bounds_, i))
      jump = 0;
    else if (i > besides.from && i <= besides.to)
      jump -= besides.size / static_cast<double>(besides.to - besides.from);
    rest[i] = rest[i - 1] + jump;
  }
  const Sums sums(rest);
  double squares = 0;
  for (std::size_t i = block; i + block <= size; ++i)
    squares += std::pow(sums.mean(i, i + block) - sums.mean(i - block, i), 2);
  const double ratio =
      squares / static_cast<double>(size - 2 * block + 1) * block / 2 / (noise_ * noise_);
  // Blocks this short see only a part of it.
  return std::pow(std::max(1.0, ratio - allowance), 1.5);
}

/// Whether enough points in a row are at the new level: spikes that fall close together survive
/// clipping, so a series that has spikes of that height needs more.
bool NoisyJudge::holds(std::size_t start, std::size_t at, std::size_t end) const {
  const double origin = sums_.mean(start, at);
  const double size = sums_.mean(at, end) - origin;
  const std::size_t needed = spikeReach + 1 + std::min<std::size_t>(spikesLike(size, at), 3);
  const bool returns = end < scaled_.size() && (clipped_[end] - origin) / size < 0.5;
  std::size_t row = 0;
  for (std::size_t i = at; i < (returns ? end : scaled_.size()) && row < needed; ++i)
    row = (scaled_[i] - origin) / size > 0.25 ? row + 1 : 0;
  return row == needed;
}

Shift NoisyJudge::stepAt(std::size_t start, std::size_t at, std::size_t end) const {
  constexpr std::size_t vicinity = 32;
  const std::size_t before = std::min(vicinity, at - start);
  return {.from = at - 1,
          .to = at,
          .before = middleOf(values_.subspan(at - before, before)),
          .after = middleOf(values_.subspan(at, std::min(vicinity, end - at))),
          .noisy = true,
          .news = !isFlip(scaled_,
                          {at, end, sums_.mean(start, at), middleOf(scaled_.subspan(at, end - at))},
                          noise_),
          .places = {{at}}};
}

/// Clipping can move a boundary that has a spike beside it, so the place is sought in the values as
/// measured, where a point far from both levels counts for neither.
void NoisyJudge::locate(Shift& step, std::size_t start, std::size_t end) const {
  constexpr double farOff = 16;
  constexpr double mostDoubt = 12;
  const auto misfit = [&](std::size_t i, double level) {
    return std::min(farOff, (scaled_[i] - level) * (scaled_[i] - level) / variance_);
  };
  const double before = sums_.mean(start, step.to);
  const double after = sums_.mean(step.to, end);
  step.places.clear();
  double doubt = 0;
  for (std::size_t at = start + 1; at < end; ++at) {
    doubt += misfit(at - 1, before) - misfit(at - 1, after);
    // Of equal places, the partition's own.
    step.places.push_back({at, doubt + (at == step.to ? 0 : 0.01)});
  }
  const Shift::Place best = std::ranges::min(step.places, {}, &Shift::Place::doubt);
  for (Shift::Place& place : step.places)
    place.doubt -= best.doubt;
  std::erase_if(step.places, [](const Shift::Place& place) { return place.doubt > mostDoubt; });
  step.from = best.index - 1;
  step.to = best.index;
}

/// Returns whether the step is large enough to stand by itself.
bool NoisyJudge::judgeStep(const Move& move) {
  const auto bound = std::ranges::lower_bound(bounds_, move.to);
  const std::size_t start = bound[-1];
  const std::size_t end = bound[1];
  Shift step = stepAt(start, move.to, end);
  if (!reaches(step.before, step.after, sensitivity_.step))
    return false;
  const double variance =
      std::max({variance_, noise_ * noise_ * wander(move), residualVariance(start, end)});
  const double chance = chanceOf(std::sqrt(move.gain / variance), degrees_);
  step.confirmed = chance < sensitivity_.confirmedRisk;
  if (!holds(start, move.to, end)) {
    step.confirmed = false;
    step.news = step.news && end == values_.size();
  }
  // A first point that is like the spikes after it was no level.
  if (move.to == 1 && spikesLike(-move.size, values_.size()) > 0)
    step.news = false;
  // Nor is it news when what was no news ends.
  if (!shifts_.empty() && !shifts_.back().news &&
      std::abs(step.after - shifts_.back().before) < std::abs(step.after - step.before) / 3)
    step.news = false;
  const bool young = values_.size() - move.to <= longestProvisional;
  if (chance < sensitivity_.provisionalRisk) {
    step.news = step.news && (step.confirmed || young);
    locate(step, start, end);
    shifts_.push_back(std::move(step));
  }
  return true;
}

void NoisyJudge::judgeMoves() {
  std::vector<Move> slow;
  for (const Move& move : movesOf(clipped_, bounds_, noise_))
    if (move.isRamp() || !judgeStep(move))
      slow.push_back(move);
  for (const Move& move : driftsOf(slow, sensitivity_.drift))
    if (chanceOf(std::sqrt(move.gain / wander(move) / (noise_ * noise_)), degrees_) <
        sensitivity_.confirmedRisk)
      shifts_.push_back(driftOver(values_, move, true));
}

/// How many points before `end` stood out from their neighbours by half of `size` or more.
std::size_t NoisyJudge::spikesLike(double size, std::size_t end) const {
  const std::vector<double> smooth = clipSpikes(scaled_.first(end), spikeReach, 0);
  std::size_t count = 0;
  for (std::size_t i = 0; i < end; ++i) {
    const double height = scaled_[i] - smooth[i];
    count += height / size >= 0.5 && std::abs(height) > 4 * noise_ ? 1 : 0;
  }
  return count;
}

/// Clipping has hidden whatever the last runs did, so they are set against the level before them.
void NoisyJudge::judgeLastRuns() {
  constexpr double leastEarlyStep = 0.05;
  const std::size_t end = scaled_.size();
  const std::size_t start = bounds_[bounds_.size() - 2];
  double bestT = 0;
  double bestSize = 0;
  std::size_t bestAt = 0;
  for (std::size_t runs = 1; runs <= spikeReach && start + runs < end; ++runs) {
    const std::size_t at = end - runs;
    const double level = sums_.mean(start, at);
    const double size = (scaled_[at] + scaled_.back()) / 2 - level;
    // One of two runs that is nearer the old level has not left it, or has come back.
    if (std::abs(scaled_[at] - scaled_.back()) > std::max(std::abs(size), 3 * noise_))
      continue;
    const double weight = 1 / static_cast<double>(runs) + 1 / static_cast<double>(at - start);
    if (const double t = std::abs(size) / std::sqrt(variance_ * weight); t > bestT) {
      bestT = t;
      bestSize = size;
      bestAt = at;
    }
  }
  if (bestT < 3 ||
      chanceOf(bestT / std::pow(wander({}), 0.25), degrees_) >= sensitivity_.provisionalRisk)
    return;
  Shift step = stepAt(start, bestAt, end);
  step.news = step.news && spikesLike(bestSize, bestAt) < 2 * (end - bestAt);
  if (reaches(step.before, step.after,
              std::max(sensitivity_.step, bestAt < 4 ? leastEarlyStep : 0)))
    shifts_.push_back(std::move(step));
}

std::vector<Shift> NoisyJudge::run() {
  const double shortVariance = noise_ * noise_;
  if (mayHaveBoundary(sums_, penalty * shortVariance)) {
    bounds_ = partition(sums_, penalty * shortVariance);
    std::erase_if(bounds_, [size = scaled_.size()](std::size_t bound) {
      return bound != 0 && bound != size && bound + spikeReach >= size;
    });
  }
  variance_ = std::max(shortVariance, scaled_.size() < 5 ? 0 : residualVariance(0, scaled_.size()));
  if (bounds_.size() > 2)
    judgeMoves();
  judgeLastRuns();
  return std::move(shifts_);
}

} // namespace

bool isPlainNoise(Values scaled) {
  constexpr double largestJump = 3.4;
  constexpr double largestLast = 2.8;
  double squares = 0;
  double largest = 0;
  for (std::size_t i = 1; i < scaled.size(); ++i) {
    const double square = (scaled[i] - scaled[i - 1]) * (scaled[i] - scaled[i - 1]);
    squares += square;
    largest = std::max(largest, square);
  }
  const std::size_t size = scaled.size();
  const double variance = squares / static_cast<double>(size - 1) / 2;
  if (largest > 2 * variance * largestJump * largestJump)
    return false;
  const Sums sums(scaled);
  for (std::size_t runs = 1; runs <= spikeReach; ++runs)
    if (std::pow(sums.mean(size - runs, size) - sums.mean(0, size), 2) * static_cast<double>(runs) >
        variance * largestLast * largestLast)
      return false;
  return !mayHaveBoundary(sums, 0.8 * penalty * variance);
}

std::vector<Shift> judgeNoisy(const SeriesHistory& history, const Sensitivity& sensitivity,
                              Values scaled, double noise) {
  return NoisyJudge(history, sensitivity, scaled, noise).run();
}

} // namespace nightjar
