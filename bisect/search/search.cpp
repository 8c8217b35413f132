#include "bisect/search/search.h"

#include <optional>
#include <set>

namespace nightjar {
namespace {

/// The middle of the widest stretch not known to be untestable. Broken commits come in runs, so the
/// neighbour of a broken one is the worst place to try next.
std::optional<std::size_t> nextProbe(std::size_t good, std::size_t bad,
                                     const std::set<std::size_t>& untestable) {
  std::optional<std::size_t> best;
  std::size_t widest = 1;
  for (std::size_t start = good; start < bad;) {
    const auto broken = untestable.upper_bound(start);
    const std::size_t end = broken != untestable.end() && *broken < bad ? *broken : bad;
    if (end - start > widest) {
      widest = end - start;
      best = start + widest / 2;
    }
    start = end;
  }
  return best;
}

} // namespace

std::vector<Interval> findSteps(std::size_t last, Probes& probes) {
  std::vector<Interval> found;
  std::set<std::size_t> untestable;
  std::vector<std::pair<std::size_t, std::size_t>> pending = {{0, last}};
  while (!pending.empty()) {
    const auto [good, bad] = pending.back();
    pending.pop_back();
    std::optional<std::size_t> middle = nextProbe(good, bad, untestable);
    while (middle && !probes.testable(*middle)) {
      untestable.insert(*middle);
      middle = nextProbe(good, bad, untestable);
    }
    if (!middle) {
      found.push_back({good, bad, bad == good + 1 ? Interval::Kind::Step : Interval::Kind::Hidden});
      continue;
    }
    const bool inFirstHalf = probes.compare(good, *middle) == Finding::Worse;
    const bool inSecondHalf = probes.compare(*middle, bad) == Finding::Worse;
    if (inSecondHalf)
      pending.emplace_back(*middle, bad);
    if (inFirstHalf)
      pending.emplace_back(good, *middle);
    if (!inFirstHalf && !inSecondHalf)
      found.push_back({good, bad, Interval::Kind::Diffuse});
  }
  return found;
}

} // namespace nightjar
