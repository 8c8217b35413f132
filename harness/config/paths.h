// Paths as a config writes them: relative to its folder, or to the home folder after "~/".
#pragma once

#include "harness/support/files.h"

namespace nightjar {

Path resolvePath(const std::string& path, const Path& folder);
/// A bare name stays as it is, to be found on $PATH.
std::string resolveProgram(const std::string& program, const Path& folder);

} // namespace nightjar
