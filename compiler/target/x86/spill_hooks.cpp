#include "compiler/regalloc/spill_hooks.h"

#include "compiler/target/x86/operands.h"
#include "compiler/target/x86/target.h"

namespace nj::x86 {
namespace {

/// By class. They move a whole register, whatever part of it holds the value.
constexpr std::array<Opcode, 3> stores = {MOV64mr, MOVAPSmr, FP_STORE80};
constexpr std::array<Opcode, 3> reloads = {MOV64rm, MOVAPSrm, FP_LOAD80};

class X86SpillHooks final : public SpillHooks {
public:
  Instruction* store(Function& function, Register from, std::uint32_t slot) const override {
    return function.make(stores.at(function.classOf(from)),
                         OperandList{offsetFrom(slotOperand(slot)), use(from)}.all());
  }
  Instruction* reload(Function& function, Register to, std::uint32_t slot) const override {
    return function.make(reloads.at(function.classOf(to)),
                         OperandList{def(to), offsetFrom(slotOperand(slot))}.all());
  }

  bool hasThreeAddressForm(const Instruction& instruction) const override {
    const Opcode opcode = instruction.opcode;
    return !instruction.setsFlags &&
           (isLong(opcode, ADD32rr) || isLong(opcode, ADD32ri) ||
            (isLong(opcode, SHL32ri) && instruction.operand(2).value <= 3));
  }
  Instruction* threeAddressForm(Function& function, const Instruction& instruction) const override {
    const Operand first = use(instruction.operand(1).id);
    const Operand second = instruction.operand(2);
    Address sum = offsetFrom(first, second.value);
    if (second.isRegister())
      sum[indexOperand] = second;
    else if (isLong(instruction.opcode, SHL32ri) && second.value == 1)
      sum = {first, first, immediate(1), immediate(0)};
    else if (isLong(instruction.opcode, SHL32ri))
      sum = {absent(), first, immediate(1 << second.value), immediate(0)};
    return function.make(widthOf(instruction) == Quad ? LEA64 : LEA32,
                         OperandList{instruction.operand(0), sum}.all());
  }
};

} // namespace

const SpillHooks& spillHooks() {
  static const X86SpillHooks hooks;
  return hooks;
}

} // namespace nj::x86
