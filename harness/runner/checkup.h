// `nightjar doctor`: tries each thing that a night needs, rather than only looking for it.
#pragma once

#include "harness/config/config.h"

#include <optional>

namespace nightjar {

struct Check {
  std::string name;
  bool ok = true;
  /// A failed check that only limits what can be done.
  bool optional = false;
  std::string detail;
};

/// With a config, what its jobs use is required, and its compilers and suites are checked too.
std::vector<Check> checkMachine(const std::optional<Config>& config);

} // namespace nightjar
