// Whether one revision is worse than another, from samples taken in pairs.
#pragma once

#include "bisect/search/notebook.h"

namespace nightjar {

/// Samples the two in turn (AB, BA, AB…) until the question is answered or more pairs are unlikely
/// to. Pairs that the notebook holds from `since` on count.
Contrast contrastPair(Notebook& notebook, Position earlier, Position later, Question question,
                      std::size_t since);

/// Typical values, or shares of failures.
SamplePair typicalOf(std::span<const SamplePair> pairs, bool binary);

} // namespace nightjar
