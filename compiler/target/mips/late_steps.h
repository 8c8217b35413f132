#pragma once

#include "compiler/machine/function.h"

namespace nj::mips {

/// In SSA form, keeps a loop's variable from being read after it has been stepped, which would
/// cost a second register and a move on each trip.
void delaySteps(Function& function);

} // namespace nj::mips
