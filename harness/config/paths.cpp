#include "harness/config/paths.h"

#include "harness/support/text.h"

#include <cstdlib>

namespace nightjar {

Path resolvePath(const std::string& path, const Path& folder) {
  const char* home = std::getenv("HOME");
  if (path.starts_with("~/") && home != nullptr)
    return absolutePath(path.substr(2), home);
  return absolutePath(path, folder);
}

std::string resolveProgram(const std::string& program, const Path& folder) {
  return contains(program, "/") ? resolvePath(program, folder).string() : program;
}

} // namespace nightjar
