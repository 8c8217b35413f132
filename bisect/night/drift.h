// A night compares the tip with the night before, so a creep of 0.1% a night never reaches a
// threshold. This judges each series by its recent history instead, and reports what has added up.
//
// A drift has no culprit, so the night's other steps leave it alone: it grows here while the creep
// goes on, and is closed here when its series are back.
#pragma once

#include "harness/runner/runner.h"

namespace nightjar {

/// After the job's tip has been measured.
void watchDrift(Runner& runner, const Job& job);

} // namespace nightjar
