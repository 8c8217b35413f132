// Bisects what a prober reads over a compiler's history.
//
// The search may use cached and incremental builds and stored results. Its answer is then checked
// against the parent with none of them. If that fails the search is repeated with clean builds,
// then as a noisy one, and if it still fails the answer is "inconclusive": never a guess.
#pragma once

#include "bisect/probes/quest.h"

namespace nightjar {

/// The ends are those of the prober's record. The search is marked as finished in the journal by
/// the caller, once the findings are safe.
Findings bisect(Prober& prober, Quest quest);

} // namespace nightjar
