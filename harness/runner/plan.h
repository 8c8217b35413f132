#pragma once

#include "harness/measure/result.h"

namespace nightjar {

/// What to measure, and how much earlier work may stand in for it. By default, all that can.
struct Plan {
  /// Stored with the run.
  std::string purpose;
  Aspects aspects = aspect::all;
  /// Timed runs of each program; 0 for as many as the config says.
  int repeats = 0;
  /// Measure even if the store has a result of this revision in the same context.
  bool anew = false;
  /// Compile even if this process still has the executable.
  bool recompile = false;
  /// Count even bytes that have been counted, to learn whether the count is repeatable.
  bool recount = false;
  /// Trust no cached or incremental build of the compiler, and no stored result.
  bool cleanBuild = false;

  bool wants(Aspects which) const { return (aspects & which) != 0; }
};

} // namespace nightjar
