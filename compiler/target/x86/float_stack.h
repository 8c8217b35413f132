// Turns instructions on the pseudo registers of the x87 into instructions on its stack.
//
// There are seven such registers, which leaves the eighth place for a copy. Within a block the pass
// follows which of them is where. Blocks that edges join agree on one order, of all the registers
// that any of them needs, so no edge needs code.
#pragma once

#include "compiler/machine/function.h"

namespace nj::x86 {

/// After allocation, and before slots are placed.
void useFloatStack(Function& function);

} // namespace nj::x86
