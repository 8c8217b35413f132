// When a source's next night is late. Nobody tells us its schedule or its time zone, so both the
// rhythm and the days off are read from the times at which the last nights came.
#pragma once

#include "harness/store/submission.h"

namespace nightjar::views {

constexpr Timestamp oneHour = 3'600'000'000;
constexpr Timestamp oneDay = 24 * oneHour;
/// How far back dueAfter() looks for days off.
constexpr Timestamp scheduleSpan = 22 * oneDay;

/// The usual gap, of a day at least, or the pause that earlier weeks had at this point, and a sixth
/// of the usual gap more. 0 if no night came.
Timestamp dueAfter(std::vector<Timestamp> arrivals);

Timestamp timeNow();

} // namespace nightjar::views
