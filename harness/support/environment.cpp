#include "harness/support/environment.h"

#include <string_view>

#include <unistd.h>

namespace nightjar {
namespace {

bool isWithheld(std::string_view name) {
  // libpq's variables are PG and a word; PGO_DIR and the like are somebody else's.
  const bool libpq = name.starts_with("PG") && !name.starts_with("PGO_");
  return libpq || name.starts_with("GIT_") || name == "NIGHTJAR_DB";
}

} // namespace

Environment inheritedEnvironment() {
  Environment environment;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const std::size_t equals = text.find('=');
    if (equals != std::string_view::npos && !isWithheld(text.substr(0, equals)))
      environment.emplace(text.substr(0, equals), text.substr(equals + 1));
  }
  return environment;
}

Environment fixedEnvironment() {
  return {{"LC_ALL", "C"}, {"PATH", "/usr/bin:/bin"}, {"TZ", "UTC0"}};
}

} // namespace nightjar
