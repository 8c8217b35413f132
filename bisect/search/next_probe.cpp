#include "bisect/search/next_probe.h"

#include <algorithm>

namespace nightjar {
namespace {

/// Broken commits come in runs, so the neighbour of a broken one is the worst place to try next.
std::optional<Position> middleOfWidestStretch(Position good, Position bad,
                                              const Positions& untestable) {
  std::optional<Position> best;
  std::size_t widest = 1;
  for (Position start = good; start < bad;) {
    const auto broken = untestable.upper_bound(start);
    const Position end = broken != untestable.end() && *broken < bad ? *broken : bad;
    if (end - start > widest) {
      widest = end - start;
      best = start + widest / 2;
    }
    start = end;
  }
  return best;
}

} // namespace

std::optional<NextProbe> nextProbe(Position good, Position bad, const Positions& untestable,
                                   const Positions& built, const Positions& hints) {
  std::vector<Position> free(built.upper_bound(good), built.lower_bound(bad));
  std::erase_if(free, [&](Position position) { return untestable.contains(position); });
  if (!free.empty()) {
    const auto rank = [&](Position position) {
      return std::pair(!hints.contains(position) && !hints.contains(position + 1),
                       std::max(position - good, bad - position));
    };
    return NextProbe{std::ranges::min(free, {}, rank), Gauge::Effort::Recall, false};
  }
  const std::optional<Position> middle = middleOfWidestStretch(good, bad, untestable);
  if (!middle)
    return std::nullopt;
  return NextProbe{*middle, bad - good == 2 ? Gauge::Effort::Confirm : Gauge::Effort::Recall, true};
}

bool buildSeveral(Oracle& oracle, Position good, Position bad, const Positions& untestable) {
  const std::size_t count = bad - good > 2 ? std::min(oracle.vacancies(), bad - good - 1) : 1;
  Positions positions;
  for (std::size_t part = 1; part <= count; ++part)
    if (const Position position = good + (bad - good) * part / (count + 1);
        !untestable.contains(position))
      positions.insert(position);
  if (positions.size() < 2)
    return false;
  oracle.buildTogether(positions);
  return true;
}

} // namespace nightjar
