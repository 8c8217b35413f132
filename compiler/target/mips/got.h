// How code finds the global offset table, through which N64 reaches every symbol.
//
// A function works out the table's address from its own, which the caller leaves in $t9. If it
// calls others it keeps the result in $gp, which it must save; a leaf keeps it in $t9 for nothing.
// A function that only its own module calls does neither: one object has one table, so it uses the
// $gp of its caller, and can be called without an address in $t9.
#pragma once

#include "compiler/machine/hooks.h"

namespace nj::mips {

/// Whether the instruction cannot do without the table. A tail call sees to itself.
bool needsGot(const Instruction& instruction);

/// Makes all that uses the table name the register that holds it. Gives the register that the
/// prologue must set, if any.
Register bindGot(Function& function, const FrameRegion& region);

} // namespace nj::mips
