#include "bisect/search/levels.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace nightjar {
namespace {

/// No one sample counts for more than odds of 20 to 1, since it may be a spike.
constexpr double mostEvidence = 3;
constexpr std::size_t everything = std::numeric_limits<std::size_t>::max();

struct Reference {
  std::size_t time;
  bool bad;
  double value;
};

using References = std::vector<Reference>;

double stepBetween(const References& references) {
  std::vector<double> steps;
  for (std::size_t i = 1; i < references.size(); ++i) {
    const Reference& earlier = references[i - 1];
    const Reference& later = references[i];
    if (earlier.bad != later.bad && later.time - earlier.time <= longestBlock + 1)
      steps.push_back(later.bad ? later.value - earlier.value : earlier.value - later.value);
  }
  return steps.empty() ? 0 : trimmedMean(std::move(steps));
}

/// Where the level halfway between the two ends was, as time went by.
class Midline {
public:
  Midline(const References& references, double step) {
    for (const Reference& reference : references)
      middles_.push_back(reference.value + (reference.bad ? -step : step) / 2);
    overall_ = trimmedMean(middles_);
    std::vector<double> errors = predictionErrors(everything);
    for (const std::size_t window : {9, 3, 1}) {
      // A narrower window must earn its extra noise.
      if (std::vector<double> narrower = predictionErrors(window);
          mean(narrower) < 0.9 * mean(errors)) {
        errors = std::move(narrower);
        window_ = window;
      }
    }
    constexpr double deviationsPerError = 1.4; // For the trimmed mean of normal errors' sizes.
    deviation_ = deviationsPerError * trimmedMean(std::move(errors));
  }

  double deviation() const { return deviation_; }
  bool steady() const { return window_ > 3; }

  /// Between the reference `next` and the one before it. Nothing if the machine jumped there.
  std::optional<double> before(std::size_t next, double tolerance) const {
    const double level = window_ == everything ? overall_ : around(next, window_, window_);
    if (std::max(std::abs(middles_[next - 1] - level), std::abs(middles_[next] - level)) >
        tolerance)
      return std::nullopt;
    return level;
  }

private:
  double around(std::size_t next, std::size_t back, std::size_t ahead) const {
    return trimmedMean({middles_.begin() + (next - std::min(next, back)),
                        middles_.begin() + std::min(next + ahead, middles_.size())});
  }

  std::vector<double> predictionErrors(std::size_t window) const {
    std::vector<double> errors;
    for (std::size_t i = 1; i < middles_.size(); ++i)
      errors.push_back(
          std::abs(middles_[i] - (window == everything ? overall_ : around(i, window, 0))));
    return errors;
  }

  std::vector<double> middles_;
  double overall_ = 0;
  std::size_t window_ = everything;
  double deviation_ = 0;
};

/// `offset` is the probe's typical distance from the midline.
void placeProbe(Levels::Probe& probe, const Levels& levels, double offset, std::size_t references) {
  probe.stray = std::abs(std::abs(offset) - levels.step / 2);
  probe.error =
      levels.deviation * std::sqrt(1.0 / probe.samples + 2.0 / static_cast<double>(references));
}

Levels weighAmounts(std::span<const Observation> observations, const References& references) {
  Levels levels{.step = stepBetween(references)};
  if (levels.step <= 0)
    return levels;
  const Midline midline(references, levels.step);
  levels.steady = midline.steady();
  // Builds differ a little for no reason, so even the quietest machine is given some doubt.
  levels.deviation = std::max(midline.deviation(), levels.step / 20);
  const double ratio = levels.step / levels.deviation;
  const double limit = std::min(mostEvidence, ratio * (2 + ratio / 2));
  const double tolerance = std::max(3 * levels.deviation, levels.step / 3);

  std::map<Position, std::vector<double>> offsets;
  for (std::size_t next = 1; next < references.size(); ++next) {
    const std::size_t start = references[next - 1].time + 1;
    const std::size_t length = references[next].time - start;
    if (length == 0 || length > longestBlock)
      continue;
    if (const std::optional<double> level = midline.before(next, tolerance))
      for (const Observation& observation : observations.subspan(start, length))
        offsets[observation.position].push_back(observation.value - *level);
  }
  for (auto& [position, values] : offsets) {
    Levels::Probe& probe = levels.probes[position];
    probe.samples = static_cast<int>(values.size());
    for (const double offset : values)
      probe.evidence += std::clamp(ratio * offset / levels.deviation, -limit, limit);
    placeProbe(probe, levels, median(std::move(values)), references.size());
  }
  return levels;
}

Levels weighFailures(std::span<const Observation> observations, Position good, Position bad,
                     std::size_t references) {
  struct Tally {
    double failures = 0;
    double runs = 0;
    double rate() const { return (failures + 0.5) / (runs + 1); }
  };
  std::map<Position, Tally> tallies;
  for (const Observation& observation : observations) {
    tallies[observation.position].failures += observation.value;
    ++tallies[observation.position].runs;
  }
  const double before = tallies[good].rate();
  const double after = tallies[bad].rate();
  const double middle = (before + after) / 2;
  Levels levels{.step = after - before, .deviation = std::sqrt(middle * (1 - middle))};
  const double ofFailure = std::min(mostEvidence, std::log(after / before));
  const double ofPass = std::max(-mostEvidence, std::log((1 - after) / (1 - before)));
  for (const auto& [position, tally] : tallies) {
    Levels::Probe& probe = levels.probes[position];
    probe.samples = static_cast<int>(tally.runs);
    probe.evidence = tally.failures * ofFailure + (tally.runs - tally.failures) * ofPass;
    placeProbe(probe, levels, tally.rate() - middle, references);
  }
  return levels;
}

} // namespace

double Levels::yield() const {
  return std::min(mostEvidence, step * step / (2 * deviation * deviation));
}

Levels weigh(std::span<const Observation> observations, Position good, Position bad,
             const Scale& scale) {
  std::vector<Observation> scaled;
  References references;
  for (const auto& [position, value] : observations) {
    const double level = scale.distance(scale.kind == Scale::Kind::Ratio ? 1 : 0, value);
    if (position == good || position == bad)
      references.push_back({scaled.size(), position == bad, level});
    scaled.push_back({position, level});
  }
  Levels levels = scale.kind == Scale::Kind::Failure
                      ? weighFailures(scaled, good, bad, references.size())
                      : weighAmounts(scaled, references);
  std::erase_if(levels.probes,
                [&](const auto& probe) { return probe.first <= good || probe.first >= bad; });
  return levels;
}

} // namespace nightjar
