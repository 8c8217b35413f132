// Counts are a proxy: if-conversion adds instructions and can still be faster. So for each count
// that a revert cures, the real time that it stands for is asked, where there is one.
#pragma once

#include "bisect/revert/advice.h"
#include "bisect/revert/trial.h"

namespace nightjar {

/// Running and compiling are judged apart: a compile time that did not move says nothing against
/// an emulated program's count.
ClockVerdict askTheClock(Runner& runner, const Pair& pair, const Effects& cures);

} // namespace nightjar
