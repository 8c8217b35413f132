// The part of `nightjar bisect --repo` that is the same for every oracle.
#pragma once

#include "bisect/probes/one_shot.h"
#include "bisect/probes/quest.h"

namespace nightjar {

CompilerConfig compilerOf(const OneShot& request);

/// With the two ends resolved and checked against each other.
BisectionRecord recordOf(Compiler& compiler, const OneShot& request);

/// Bisects, and prepares reverts with `gauge` if they are asked for. `sign` turns the gauge's
/// values back into the user's.
BisectionReport conclude(Prober& prober, Gauge& gauge, const Quest& quest, const OneShot& request,
                         double sign = 1);

} // namespace nightjar
