// Ties that the allocator takes only as a wish, because they can be mended whatever it chooses.
//
// A conditional instruction's fallback is the use that is its result if the condition fails. A
// select can share a register with either of its inputs, and costs a second move only if it shares
// with neither.
//
// A two-address instruction that commutes, or reads no other register, is likewise allocated as if
// it had three addresses. Afterwards it is commuted, replaced by a three-address form, or given a
// copy, so none of these choices is a guess.
#pragma once

#include "compiler/machine/function.h"

namespace nj {

class SpillHooks;

/// Null if the instruction has none, or if its tie must be kept.
Operand* fallbackUse(const Instruction& instruction);

/// Of an instruction whose operand 1 is tied to operand 0.
bool isLooseTwoAddress(const Instruction& instruction);

/// Whether operand 1 is tied to operand 0, and loosely.
inline bool isTwoAddress(const Instruction& instruction) {
  return instruction.operandCount > 1 && instruction.operand(1).tiedTo == 0 &&
         isLooseTwoAddress(instruction);
}

/// The use with a loose tie of either kind, or null.
inline Operand* looseTie(const Instruction& instruction) {
  if (isTwoAddress(instruction))
    return &instruction.operand(1);
  return instruction.condition != always ? fallbackUse(instruction) : nullptr;
}

/// For an instruction that commutes.
void commute(Instruction& instruction);

/// After allocation: gives each such use its def's register.
void tightenTies(Function& function, const SpillHooks& hooks);

} // namespace nj
