// The statistics behind series_judge.h, for a series whose values do not repeat exactly: it is cut
// into flat stretches, and each step and ramp is tested against the series' own noise.
#pragma once

#include "harness/detect/moves.h"
#include "harness/detect/series_judge.h"

#include <cmath>

namespace nightjar {

/// With fewer points, the differences between runs say little about the noise.
constexpr std::size_t shortHistory = 8;

inline bool reaches(double before, double after, double fraction) {
  return before != after && std::abs(after - before) >= fraction * std::abs(before);
}

inline Shift driftOver(Values values, const Move& move, bool noisy) {
  const auto [before, after] = endsOf(values, move);
  return {move.from, move.to, before, after, true, noisy, true};
}

/// Most series show nothing on most nights, and this sees so at a third of the cost: it needs no
/// medians, since it says yes only if there is no spike for them to deal with.
bool isPlainNoise(Values scaled);

/// `scaled` is the history onRelativeScale(), and `noise` is noiseOf() that.
std::vector<Shift> judgeNoisy(const SeriesHistory& history, const Sensitivity& sensitivity,
                              Values scaled, double noise);

} // namespace nightjar
