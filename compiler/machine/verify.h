// The machine verifier. It shares no analysis with the passes that it checks, apart from
// dominators.
#pragma once

#include "compiler/machine/function.h"

namespace nj {

/// Everything that is wrong with the function at its stage, one message each.
std::vector<std::string> verifyFunction(const Function& function);

} // namespace nj
