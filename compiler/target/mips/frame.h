// The stack frame. From the top:
//
//   the caller's stack arguments        <- the frame pointer, if there is one
//   argument registers, for varargs and split aggregates
//   saved registers
//   locals and spills, the busiest nearest to their base
//   dynamic allocations
//   outgoing arguments                  <- the stack pointer, a multiple of 16
//
// A frame that is both realigned and dynamic keeps the base of its locals in $s7. An offset beyond
// 16 bits goes through $at.
#pragma once

#include "compiler/machine/hooks.h"

namespace nj::mips {

void lowerFrame(Function& function, const FrameRegion& region);

} // namespace nj::mips
