// The few instructions that the register allocator must make for a target. None of them may write
// the flags, since they go anywhere before a block's terminators.
#pragma once

#include "compiler/machine/function.h"

namespace nj {

class SpillHooks {
public:
  virtual ~SpillHooks() = default;

  /// Both take a physical register, and a slot of the size and alignment of its class.
  virtual Instruction* store(Function& function, Register from, std::uint32_t slot) const = 0;
  virtual Instruction* reload(Function& function, Register to, std::uint32_t slot) const = 0;

  /// The move within a class that can carry a condition: a def, then a use.
  virtual Opcode conditionalMove(ClassId /*registerClass*/) const { return generic::Copy; }

  /// Whether a two-address instruction has a form whose result can go anywhere, and that form.
  virtual bool hasThreeAddressForm(const Instruction& /*instruction*/) const { return false; }
  virtual Instruction* threeAddressForm(Function& /*function*/,
                                        const Instruction& /*instruction*/) const {
    return nullptr;
  }
};

} // namespace nj
