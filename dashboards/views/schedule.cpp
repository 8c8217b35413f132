#include "dashboards/views/schedule.h"

#include <algorithm>
#include <chrono>

namespace nightjar::views {
namespace {

/// Of an even number, the lesser: an alarm had better be early. 0 of none.
Timestamp lowerMedian(std::vector<Timestamp> spans) {
  std::ranges::sort(spans);
  return spans.empty() ? 0 : spans[(spans.size() - 1) / 2];
}

Timestamp usualGap(const std::vector<Timestamp>& sorted) {
  constexpr std::size_t mostGaps = 15;
  std::vector<Timestamp> gaps;
  // Runs that come in a burst are one night.
  for (std::size_t i = sorted.size() - 1; i > 0 && gaps.size() < mostGaps; --i)
    if (const Timestamp gap = sorted[i] - sorted[i - 1]; gap >= oneHour)
      gaps.push_back(gap);
  return std::max(oneDay, lowerMedian(gaps));
}

/// How long the next night took to come from this point of the week, in the weeks before.
Timestamp weeklyPause(const std::vector<Timestamp>& sorted) {
  constexpr Timestamp week = 7 * oneDay;
  // Anything longer was an outage, and no days off.
  constexpr Timestamp longest = 5 * oneDay;
  std::vector<Timestamp> pauses;
  for (Timestamp back = week; back < scheduleSpan; back += week) {
    const Timestamp then = sorted.back() - back;
    // That week's own night may have been some hours later than this one's.
    const auto next = std::ranges::upper_bound(sorted, then + oneDay / 2);
    if (next != sorted.begin() && *next - *(next - 1) < longest)
      pauses.push_back(*next - then);
  }
  return lowerMedian(pauses);
}

} // namespace

Timestamp dueAfter(std::vector<Timestamp> arrivals) {
  if (arrivals.empty())
    return 0;
  std::ranges::sort(arrivals);
  const Timestamp gap = usualGap(arrivals);
  return arrivals.back() + std::max(gap, weeklyPause(arrivals)) + gap / 6;
}

Timestamp timeNow() {
  using namespace std::chrono;
  return duration_cast<microseconds>(system_clock::now().time_since_epoch()).count();
}

} // namespace nightjar::views
