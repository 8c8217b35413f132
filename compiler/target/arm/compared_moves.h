// Moves and compares that say the same thing.
//
// A register that has just been found equal to a constant need not be set to it.
//
// A value that is copied and then compared with zero, as the result of a call often is, takes one
// instruction: subs rd, rm, #0 leaves all four flags as the compare would.
#pragma once

#include "compiler/machine/function.h"

namespace nj::arm {

void foldComparedMoves(Function& function);

} // namespace nj::arm
