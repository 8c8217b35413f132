// Some series flip between two levels for reasons that no commit has: the alignment of a loop, the
// core that ran it, a flaky test. One more flip is no news, unless the series then stays for longer
// than its earlier visits make likely.
#pragma once

#include "harness/detect/levels.h"

namespace nightjar {

struct Stay {
  /// The points [start, end) are at `level`, and those just before them at `origin`.
  std::size_t start = 0;
  std::size_t end = 0;
  double origin = 0;
  double level = 0;
};

bool isFlip(Values values, const Stay& stay, double noise);

} // namespace nightjar
