// A conditional instruction's fallback is the use that is its result if the condition fails. It is
// tied to the def, but the allocator takes that only as a wish. A select can then share a register
// with either of its inputs, and costs a second move only if it shares with neither.
#pragma once

#include "compiler/machine/function.h"

namespace nj {

class SpillHooks;

/// Null if the instruction has none, or if its tie must be kept.
Operand* fallbackUse(const Instruction& instruction);

/// After allocation: gives each fallback its def's register, adding a move where it had another.
void tieFallbacks(Function& function, const SpillHooks& hooks);

} // namespace nj
