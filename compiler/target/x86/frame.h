// The stack frame. From high addresses to low:
//
//   arguments on the stack     <- the canonical frame address, a multiple of 16
//   return address
//   rbp                        <- rbp, if there is a frame pointer
//   other saved registers
//   slots                      <- r15, if the frame is both realigned and dynamic
//   dynamic allocations
//   outgoing arguments         <- rsp
//
// A function that makes no call keeps up to 128 bytes of its slots below rsp, in the red zone.
#pragma once

#include "compiler/machine/hooks.h"

namespace nj::x86 {

void lowerFrame(Function& function, const FrameRegion& region);

} // namespace nj::x86
