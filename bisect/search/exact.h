// The search when one reading says it all.
//
// Each half of an interval is followed if its own ends differ for the worse, so several steps are
// all found. A half that got better is looked into as well, for a few builds: a gain can hide a
// loss.
#pragma once

#include "bisect/search/oracle.h"

namespace nightjar {

/// Both ends must be testable, and the last worse than the first. The steps are in order, and not
/// confirmed. One that a later commit took back is left out.
Steps findExactSteps(Oracle& oracle, const Search& search);

} // namespace nightjar
