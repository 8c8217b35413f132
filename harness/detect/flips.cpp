#include "harness/detect/flips.h"

#include <cmath>

namespace nightjar {
namespace {

/// A commit that lands, is reverted, lands, is reverted and lands makes two other visits.
constexpr double leastVisits = 3;
/// A level that so many points before have not been at is new, whatever follows.
constexpr std::size_t longAbsence = 24;
constexpr std::size_t longestFlip = 48;
constexpr double risk = 0.002;

} // namespace

bool isFlip(Values values, const Stay& stay, double noise) {
  const double gap = std::abs(stay.level - stay.origin);
  double visits = 0;
  double points = 0;
  bool visiting = false;
  bool seenBefore = false;
  bool returns = false;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const double fromOrigin = std::abs(values[i] - stay.origin);
    if (i >= stay.start && i < stay.end) {
      visiting = true;
    } else if (std::abs(values[i] - stay.level) < gap / 3 && fromOrigin > 4 * noise) {
      visits += visiting ? 0 : 1;
      ++points;
      visiting = true;
      seenBefore = seenBefore || i < stay.start;
    } else if (fromOrigin < gap / 3) {
      visiting = false;
      returns = returns || i >= stay.end;
    }
  }
  const std::size_t length = stay.end - stay.start;
  const bool isKnownLevel = seenBefore || (returns && stay.start < longAbsence);
  if (!isKnownLevel || visits < leastVisits || length > longestFlip)
    return false;
  // The chance of staying so long, by Laplace's rule of succession.
  double chance = 1;
  for (std::size_t i = 1; i < length; ++i)
    chance *= (points - visits + static_cast<double>(i)) / (points + 1 + static_cast<double>(i));
  return chance > risk;
}

} // namespace nightjar
