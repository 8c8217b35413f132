// Which revision to look at next, once the step is taken to lie between two others.
#pragma once

#include "bisect/search/oracle.h"

namespace nightjar {

struct NextProbe {
  Position position;
  /// A probe that is sure to be the culprit or its parent gets its clean build at once.
  Gauge::Effort effort;
  bool needsBuild;
};

/// Nothing if every position between `good` and `bad` is untestable.
std::optional<NextProbe> nextProbe(Position good, Position bad, const Positions& untestable,
                                   const Positions& built, const Positions& hints);

/// Where the oracle can build several revisions at once, has it build some that cut the stretch
/// into equal parts. Returns whether it did; the next probe is then among them.
bool buildSeveral(Oracle& oracle, Position good, Position bad, const Positions& untestable);

} // namespace nightjar
