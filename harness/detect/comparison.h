#pragma once

#include "harness/store/regression.h"
#include "harness/toolchain/revision.h"

#include <set>

namespace nightjar {

/// One job at two revisions, or at one if there is nothing to compare with.
struct Comparison {
  std::string job;
  std::string target;
  std::optional<Revision> earlier;
  Revision later;
  Results before;
  Results after;
  /// What got worse, confirmed by measuring both sides again.
  Changes changes;
  /// Tests that failed, but not again when asked.
  std::set<std::string> unsettled;
  /// What could not be told, and why.
  Strings notes;
};

} // namespace nightjar
