#include "compiler/regalloc/spill_hooks.h"

#include "compiler/target/arm/instructions.h"
#include "compiler/target/arm/target.h"

namespace nj::arm {
namespace {

struct ClassOpcodes {
  Opcode store;
  Opcode load;
  Opcode move;
};

constexpr std::array<ClassOpcodes, classes.size()> opcodes = {{
    {STRi, LDRi, MOVr},
    {VSTRS, VLDRS, VMOVS},
    {VSTRD, VLDRD, VMOVD},
}};

Instruction* access(Function& function, Opcode opcode, Operand data, std::uint32_t slot) {
  Instruction* instruction = function.make(opcode, {data, slotOperand(slot), immediate(0)});
  instruction->alignmentLog = std::countr_zero(function.frame.slots[slot].alignment);
  return instruction;
}

class ArmSpillHooks final : public SpillHooks {
public:
  Instruction* store(Function& function, Register from, std::uint32_t slot) const override {
    return access(function, opcodes[function.classOf(from)].store, use(from), slot);
  }
  Instruction* reload(Function& function, Register to, std::uint32_t slot) const override {
    return access(function, opcodes[function.classOf(to)].load, def(to), slot);
  }
  Opcode conditionalMove(ClassId registerClass) const override {
    return opcodes[registerClass].move;
  }
};

} // namespace

const SpillHooks& spillHooks() {
  static const ArmSpillHooks hooks;
  return hooks;
}

} // namespace nj::arm
