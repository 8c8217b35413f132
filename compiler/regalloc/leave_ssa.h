// Turns phis and tied operands into copies, which the coalescer then mostly removes.
//
// Each phi gets a register of its own, written at the end of every predecessor and read at the top
// of the phi's block. That is right on any edge, split or not, so edges are split only for speed.
#pragma once

#include "compiler/machine/function.h"

namespace nj {

/// Whether the instruction gives the same one result wherever it stands, from no register.
bool isRepeatable(const Function& function, const Instruction& instruction);

/// The registers that it adds are the phis' own. With `rematerialise`, a copy of a repeatable
/// instruction's result becomes that instruction.
void leaveSsa(Function& function, bool rematerialise);

} // namespace nj
