// The reproducer's script, for any POSIX shell. It needs neither Nightjar nor a database, and ends
// as `git bisect run` expects: 1 if the change shows, 0 if it does not, 125 if it cannot tell.
#pragma once

#include "bisect/explain/lab.h"

namespace nightjar::explain {

struct ScriptPlan {
  /// Where the compiler runs, from the archive's top. The paths in `program` start there.
  Path folder;
  Program program;
  /// For a failure to compile: how that ended.
  Compilation failure;
  /// A cost shows if it is above this.
  double limit = 0;
};

std::string writeScript(Lab& lab, const ScriptPlan& plan);

/// Whether the script measures a cost, which it then leaves in out/measured.
bool scriptMeasures(const Lab& lab);
/// Whether it does so with our plugin, which must then lie beside it.
bool scriptCounts(const Lab& lab);

/// A shell condition: a compile with `$status` and the messages in `file` failed as `failure` did.
std::string failedAlike(const Compilation& failure, const std::string& file);

/// A URL without its user and password.
std::string withoutCredentials(const std::string& repo);

} // namespace nightjar::explain
