#include "bisect/search/exact.h"

#include "bisect/search/next_probe.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <ranges>

namespace nightjar {
namespace {

/// An interval is followed at this share of the threshold, so that a small gain beside a step does
/// not hide it.
constexpr double followedShare = 0.5;

class ExactSearch {
public:
  ExactSearch(Oracle& oracle, const Search& search)
      : oracle_(oracle), search_(search), scale_(search.scale) {}

  Steps run();

private:
  using Gap = std::pair<Position, Position>;

  std::vector<Gap> gaps() const;
  bool rises(const Gap& gap, double share) const {
    return scale_.isWorse(levels_.at(gap.first), levels_.at(gap.second), share);
  }
  std::optional<NextProbe> probeIn(const Gap& gap) const {
    return nextProbe(gap.first, gap.second, untestable_, oracle_.built(), search_.hints);
  }
  void read(Position position, Gauge::Effort effort);
  bool narrowLoss();
  bool narrowGain();
  double defaultFloor() const;
  bool wasTakenBack(const Gap& gap) const;

  Oracle& oracle_;
  const Search& search_;
  Scale scale_;
  std::map<Position, double> levels_;
  Positions untestable_;
  int gainProbes_ = 0;
};

std::vector<ExactSearch::Gap> ExactSearch::gaps() const {
  std::vector<Gap> all;
  for (auto low = levels_.begin(), high = std::next(low); high != levels_.end(); low = high++)
    all.emplace_back(low->first, high->first);
  return all;
}

void ExactSearch::read(Position position, Gauge::Effort effort) {
  if (const std::optional<Reading> reading = oracle_.read(position, effort))
    levels_[position] = reading->value;
  else
    untestable_.insert(position);
}

bool ExactSearch::narrowLoss() {
  // From the newest back: of two failures, only the later can be the one that is still there.
  for (const std::vector<Gap> all = gaps(); const Gap& gap : std::views::reverse(all)) {
    if (!rises(gap, followedShare))
      continue;
    if (const std::optional<NextProbe> probe = probeIn(gap)) {
      if (!probe->needsBuild || !buildSeveral(oracle_, gap.first, gap.second, untestable_))
        read(probe->position, probe->effort);
      return true;
    }
  }
  return false;
}

bool ExactSearch::narrowGain() {
  // The last few halvings would only place the gain, which nobody has asked for.
  const auto mostProbes = static_cast<int>(std::bit_width(search_.last)) / 2 + 1;
  if (scale_.kind == Scale::Kind::Failure || gainProbes_ == mostProbes)
    return false;
  std::optional<NextProbe> best;
  std::size_t widest = 0;
  for (const auto& [low, high] : gaps()) {
    if (high - low <= widest || !rises({high, low}, 1))
      continue;
    if (const std::optional<NextProbe> probe = probeIn({low, high})) {
      best = probe;
      widest = high - low;
    }
  }
  if (!best)
    return false;
  gainProbes_ += best->needsBuild ? 1 : 0;
  read(best->position, Gauge::Effort::Recall);
  return true;
}

/// Without a threshold from the user, a step counts if it is a tenth of the whole change. Less will
/// do if most commits leave the value just as it is, and more is needed if it wobbles from each to
/// the next.
double ExactSearch::defaultFloor() const {
  constexpr std::size_t leastGaps = 6;
  const double first = levels_.begin()->second;
  const double whole = levels_.rbegin()->second - first;
  const std::vector<Gap> all = gaps();
  std::vector<double> sizes;
  sizes.reserve(all.size());
  for (const auto& [low, high] : all)
    sizes.push_back(std::abs(levels_.at(high) - levels_.at(low)));
  const auto flat = std::ranges::count(sizes, 0.0);
  if (all.size() >= leastGaps && 2 * flat >= std::ssize(all))
    return std::min(whole / 10, std::abs(first) / 100);
  // Only a search that has come down to single commits has had the chance to meet a flat stretch.
  const bool narrowed =
      std::ranges::any_of(all, [](const Gap& gap) { return gap.second == gap.first + 1; });
  const bool wobbles = all.size() >= leastGaps && narrowed && 4 * flat <= std::ssize(all);
  return wobbles ? std::clamp(8 * median(sizes), whole / 10, whole / 3) : whole / 10;
}

/// A return to the old level is taken for a cure. A fall below it is somebody else's gain, unless
/// the step is so small that the value may only be wobbling.
bool ExactSearch::wasTakenBack(const Gap& gap) const {
  constexpr double clearShare = 3;
  const double before = levels_.at(gap.first);
  return std::any_of(levels_.upper_bound(gap.second), levels_.end(), [&](const auto& later) {
    return !scale_.isWorse(before, later.second, followedShare) &&
           (!scale_.isWorse(later.second, before, followedShare) || !rises(gap, clearShare));
  });
}

Steps ExactSearch::run() {
  const double first = levels_[0] = oracle_.read(0, Gauge::Effort::Recall).value().value;
  const double last = levels_[search_.last] =
      oracle_.read(search_.last, Gauge::Effort::Recall).value().value;
  const bool byShare =
      scale_.kind == Scale::Kind::Difference && scale_.threshold == 0 && scale_.floor == 0;
  try {
    do {
      if (byShare)
        scale_.floor = defaultFloor();
    } while (narrowLoss() || narrowGain());
  } catch (const OutOfBudget&) { // NOLINT(bugprone-empty-catch): the gaps show what is left to do
  }

  Steps steps;
  for (const Gap& gap : gaps()) {
    if (!rises(gap, 1) || wasTakenBack(gap))
      continue;
    const Step::Kind kind = gap.second == gap.first + 1 ? Step::Kind::Single
                            : probeIn(gap)              ? Step::Kind::Unfinished
                                                        : Step::Kind::Hidden;
    steps.push_back({gap.first, gap.second, kind, levels_.at(gap.first), levels_.at(gap.second)});
  }
  if (steps.empty())
    steps.push_back({0, search_.last, Step::Kind::Diffuse, first, last});
  return steps;
}

} // namespace

Steps findExactSteps(Oracle& oracle, const Search& search) {
  return ExactSearch(oracle, search).run();
}

} // namespace nightjar
