// `nightjar bisect --repo … --revert`: a tested revert where there is no config and no job, only
// the gauge that found the culprit. It is never pushed.
#pragma once

#include "harness/detect/gauge.h"
#include "harness/store/revert.h"
#include "harness/toolchain/compiler.h"

namespace nightjar {

/// A step that a bisection has pinned on one commit.
struct BlamedStep {
  std::string culprit;
  /// The bad end of the search.
  std::string bad;
  std::string metric;
  Scale scale;
  /// As the gauge reads them, at the culprit's parent and at the culprit.
  double before = 0;
  double after = 0;
  bool noisy = false;
  /// -1 if the gauge negates the user's values.
  double sign = 1;
};

struct SingleRevert {
  Revert revert;
  /// Empty if the revert does not apply.
  Path patch;
};

/// Reverts at the repository's tip if that descends from the bad end, and otherwise at the bad end.
SingleRevert revertStep(Compiler& compiler, Gauge& gauge, const BlamedStep& step,
                        Patience patience);

} // namespace nightjar
