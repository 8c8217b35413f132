// One pass of the search through a history: along the first parents, into merged branches, and
// round steps that were reverted. Steps of an exact search come out unconfirmed.
#pragma once

#include "bisect/probes/line_oracle.h"
#include "bisect/probes/quest.h"

namespace nightjar {

Findings descend(Prober& prober, SoughtFailure& sought, const Quest& quest);

/// Makes it inconclusive, because the budget or the patience for samples has run out.
void markUnfinished(Suspect& suspect, const Prober& prober);

} // namespace nightjar
