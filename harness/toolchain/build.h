#pragma once

#include "harness/support/environment.h"
#include "harness/support/files.h"

namespace nightjar {

/// A compiler that is ready to be called, until the next build of the same compiler is asked for.
struct Build {
  /// Why the revision does not build, with the end of its log; empty if it does.
  std::string failure;
  Path cc;
  /// Empty if there is no C++ compiler.
  Path cxx;
  /// For `cc`: a fixed one, so that the compiler's own instruction count does not drift.
  Environment environment;
  /// Equal for equal compilers, whichever revisions they came from.
  std::string identity;
  bool clean = true;
  /// It was fetched, not built by the recipe.
  bool prebuilt = false;
  /// Where a script can be run, and with what, if the checkout was kept.
  Path checkout;
  Environment scriptEnvironment;

  bool succeeded() const { return failure.empty(); }
};

enum class Freshness {
  /// A cached or incremental build will do.
  Any,
  /// Built from a clean checkout by this process, so with today's machine and no leftovers.
  Clean,
  /// Build from a clean checkout now, whatever happened before.
  Again,
};

} // namespace nightjar
