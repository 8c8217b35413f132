// The search when readings vary: times, and tests that fail only sometimes.
//
// It tells the ends apart, locates a step, confirms it, and then asks of the stretches on both
// sides whether they got worse too. A step that is not confirmed splits the line just the same.
#pragma once

#include "bisect/search/notebook.h"

namespace nightjar {

struct NoisyOutcome {
  Contrast ends;
  /// In order. Single and hidden steps are confirmed. Empty if the ends do not differ.
  Steps steps;
  /// Whether some step looked real in the search and not in its confirmation.
  bool misled = false;
};

/// Both ends must be testable. What the notebook holds already is not measured again.
NoisyOutcome findNoisySteps(Notebook& notebook, const Search& search);

} // namespace nightjar
