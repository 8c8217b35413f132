// A search passes over the commits outside `paths`. If those lack a file that the build reads, the
// harm of such a commit shows at an innocent neighbour. So a step is checked against the commits
// that were passed over, and becomes a range if they have a part in it.
#pragma once

#include "bisect/probes/line_oracle.h"
#include "bisect/probes/quest.h"

namespace nightjar {

/// The culprit's parent, where the search took an earlier commit for it; otherwise its good side.
std::string trueParent(Compiler& compiler, const Suspect& suspect);

/// For a noisy step: false if `parent` cannot be tested, or the culprit is no worse than it.
bool risesFrom(const std::string& parent, const Suspect& suspect, Prober& prober,
               SoughtFailure& sought, const Scale& scale);

/// Makes it the range of all commits between its sides. `from` and `to` are the two revisions that
/// are equal within `paths` and yet read differently.
void widenBeyondPaths(Suspect& suspect, Compiler& compiler, const std::string& from,
                      const std::string& to);

/// An exact step after the last commit within `paths`.
std::optional<Suspect> stepAfterPaths(Prober& prober, const Scale& scale);

} // namespace nightjar
