// What a bisection is asked, and what it finds.
#pragma once

#include "bisect/probes/prober.h"
#include "harness/formats/report.h"

namespace nightjar {

struct Quest {
  Scale scale;
  /// Whether single readings cannot be trusted.
  bool noisy = false;
  /// Revisions that are to blame for something else.
  Strings hints;
};

struct Findings {
  /// In order of history; empty if the ends turn out not to differ.
  std::vector<Suspect> suspects;
  /// Of the line that was searched; it starts before the good end if that is on another branch.
  std::string start;
  Contrast ends;
  /// Whether a step failed its confirmation in the last round of a noisy search.
  bool misled = false;
  /// Whether the first pass found something that did not hold.
  bool repeated = false;
};

} // namespace nightjar
