// Tells steps from drift. Flat stretches fit a slow creep as a staircase, or as one step in its
// middle, and either would send a bisection after a commit that does not exist. So each flight of
// boundaries that go the same way is fitted again as a ramp, with or without its largest steps,
// and the cheaper account is kept.
#pragma once

#include "harness/detect/levels.h"

namespace nightjar {

struct Move {
  /// The last point at the old level, and the first at the new one. Neighbours, for a step.
  std::size_t from = 0;
  std::size_t to = 0;
  double size = 0;
  /// What it takes off the sum of squares.
  double gain = 0;

  bool isRamp() const { return to > from + 1; }
};

/// Ordered by `from`. A step can lie within a ramp.
std::vector<Move> movesOf(Values values, const Bounds& bounds, double noise);

/// The level at the start of a move, and that level with the move's size applied. `values` are as
/// measured, not scaled. Steps within the move are left out.
std::pair<double, double> endsOf(Values values, const Move& move);

/// The stretches in which `moves` add up to at least `least` in one direction, with no single step
/// making up more than half. One ends where half of `least` has been taken back.
std::vector<Move> driftsOf(std::span<const Move> moves, double least);

} // namespace nightjar
