// What the passes on SSA form share.
#pragma once

#include "compiler/machine/function.h"

namespace nj {

/// Whether it defines virtual registers from virtual registers, constants and perhaps memory, and
/// does nothing else but perhaps clobber the flags.
inline bool onlyComputes(const TargetDescription& target, const Instruction& instruction) {
  using namespace property;
  if (instruction.has(Stores | SideEffects | Call | Terminator) || instruction.isVolatile ||
      instruction.readsFlags() || instruction.definesFlags() || instruction.opcode == generic::Phi)
    return false;
  return instruction.operandCount != 0 && instruction.operand(0).isDef &&
         std::ranges::none_of(instruction.operands(), [&](const Operand& operand) {
           return operand.isRegister() && !isVirtual(operand.id) && !target.isConstant(operand.id);
         });
}

inline bool readsChangingMemory(const Instruction& instruction) {
  return instruction.has(property::Loads) && !instruction.isInvariant;
}

inline bool isVirtualUse(const Operand& operand) {
  return operand.isUse() && isVirtual(operand.id);
}

/// Of an instruction that only computes: whether it gives a constant or a slot's address. The
/// allocator makes that again where it would reload another value.
inline bool needsNoRegisters(const Instruction& instruction) {
  return !instruction.has(property::Loads) &&
         std::ranges::none_of(instruction.operands(), isVirtualUse);
}

/// The same operation on the same inputs, whatever the registers that they define.
bool computeAlike(const Instruction& one, const Instruction& other);

/// By register: whether anything but a copy, a phi or a tied operand reads it. If not, a constant
/// is as cheap to make in place as it would be to copy.
std::vector<bool> findDirectlyUsed(const Function& function);

/// By register.
std::vector<std::uint32_t> countUses(const Function& function);

/// Virtual registers that stand for others.
class Renaming {
public:
  explicit Renaming(const Function& function) : names_(function.registerLimit(), noRegister) {}

  void rename(Register from, Register to) {
    names_[from] = to;
    empty_ = false;
  }
  /// Lets the defs of `kept` stand for those of `repeat`, and removes that.
  void replace(Instruction& repeat, const Instruction& kept);
  void apply(Instruction& instruction) const;
  void apply(Function& function) const;

private:
  std::vector<Register> names_;
  bool empty_ = true;
};

} // namespace nj
