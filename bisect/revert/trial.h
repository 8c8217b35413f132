// Measures what a revert does: every job of the compiler, with and without it.
#pragma once

#include "bisect/revert/cure.h"
#include "harness/detect/series_gauge.h"

namespace nightjar {

/// All that a trial measures is stored under this purpose.
constexpr const char* trialPurpose = "revert";

using Effects = std::vector<RevertEffect>;

/// The gauge of a change for runs that behave as the one at `base` does. The program may have a
/// wrong output there through another regression, and its cost can be compared all the same. And
/// what gave a wrong output at first may crash by now.
SeriesGauge gaugeAt(Runner& runner, Change change, const std::string& base);

/// Whether every change can be read at `revision`, or some other failure stands in the way.
bool isObservable(Runner& runner, const Regression& regression, const std::string& revision);

/// One finding for each change of the regression.
Effects findCures(Runner& runner, const Regression& regression, const Pair& pair);

/// What else the revert does, for better or worse. Failures and times are confirmed by measuring
/// both sides again. If neither side builds, there is nothing to find.
Effects findSideEffects(Runner& runner, const Regression& regression, const Pair& pair);

} // namespace nightjar
