// The stack frame. From the stack pointer on entry downwards:
//
//   argument registers that the body saves
//   lr, r11 and other core registers       r11, if it is the frame pointer, points at its own copy
//   d8 and up
//   slots                                  those used most for their size are nearest to their base
//   outgoing arguments                     sp, a multiple of 8 at every call
//
// Slots are reached from sp. If sp moves in the body they are reached from r11, and if the frame is
// realigned as well, from r10, which keeps sp as the prologue left it.
#pragma once

#include "compiler/machine/hooks.h"
#include "compiler/target/arm/instructions.h"

namespace nj::arm {

void lowerFrame(Function& function, const FrameRegion& region);

} // namespace nj::arm
