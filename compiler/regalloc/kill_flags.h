#pragma once

#include "compiler/machine/function.h"

namespace nj {

/// Makes the kill and dead flags of allocated code exact, and sets Function::hasKillFlags.
void markKills(Function& function);

} // namespace nj
