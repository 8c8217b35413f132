// The tested revert of a regression's culprit.
#pragma once

#include <string>

namespace nightjar {

struct Revert {
  /// The revision to which it was applied.
  std::string tip;
  /// It cures the regression and makes nothing fail.
  bool verified = false;
  /// What it cures, breaks and slows, or why there is no patch.
  std::string report;
  /// A mail for `git am`; empty if the revert does not apply.
  std::string patch;
};

} // namespace nightjar
