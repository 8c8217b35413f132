// Whether a revert takes back one change, as told by any gauge.
#pragma once

#include "harness/detect/gauge.h"
#include "harness/store/regression.h"

namespace nightjar {

/// A revert, and the revision that it lies on.
struct Pair {
  std::string base;
  std::string reverted;
};

/// Gives Cures, DoesNotCure or Undecided. `sign` turns the gauge's values into the user's.
RevertEffect judgeCure(Gauge& gauge, const Change& change, const Scale& scale, const Pair& pair,
                       Patience patience, double sign = 1);

/// "fails in 30% of runs, and in 2% without the revert".
std::string describeFailureRates(double without, double with);

} // namespace nightjar
