// Bisects what a gauge reads over a compiler's history.
//
// The search may use cached and incremental builds and stored results. Its answer is then checked
// against the parent with none of them. If that fails the search is repeated with clean builds,
// then as a noisy one, and if it still fails the answer is "inconclusive": never a guess.
#pragma once

#include "harness/detect/gauge.h"
#include "harness/formats/report.h"
#include "harness/toolchain/compiler.h"

namespace nightjar {

struct Quest {
  std::string good;
  std::string bad;
  Scale scale;
  /// Whether single readings cannot be trusted.
  bool noisy = false;
  /// What was read at the two ends.
  double before = 0;
  double after = 0;
  /// Revisions that are to blame for something else, which a noisy search tries first.
  Strings hints;
  /// For each noisy comparison.
  Patience patience{};
};

/// In order of history; empty if the ends turn out not to differ.
std::vector<Suspect> bisect(Compiler& compiler, Gauge& gauge, Quest quest);

} // namespace nightjar
