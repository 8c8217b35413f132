// The change points of a whole series, as someone would mark them on its plot: `nightjar detect`.
//
// A partition alone marks too much on real timings, which wander. So its boundaries are only
// candidates, kept by their prominence: the step between the points close by, in units of the
// noise, times how long both levels last, discounted in a series that moves a lot anyway. The
// constants were chosen on labelled timings, in the middle of a wide plateau; see docs/history.md.
#pragma once

#include "harness/detect/levels.h"

namespace nightjar {

struct ChangePoint {
  /// The first point of the new level. For drift, its steepest point, or else its middle.
  std::size_t index = 0;
  /// The last point at the old level, and the first at the new one.
  std::size_t from = 0;
  std::size_t to = 0;
  double before = 0;
  double after = 0;

  bool isDrift() const { return to > from + 1; }
};

/// By index. The values must be finite.
std::vector<ChangePoint> findChangePoints(Values values);

} // namespace nightjar
