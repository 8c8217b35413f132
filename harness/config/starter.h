#pragma once

#include <string>

namespace nightjar {

/// A config that works as it is, with the compilers installed here, and shows the other keys.
std::string starterConfig();

} // namespace nightjar
