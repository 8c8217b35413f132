// What the machine passes and the register allocator ask of MIPS64.
#include "compiler/machine/late_steps.h"
#include "compiler/regalloc/spill_hooks.h"
#include "compiler/target/mips/frame.h"
#include "compiler/target/mips/got.h"
#include "compiler/target/mips/instructions.h"
#include "compiler/target/mips/target.h"

namespace nj::mips {
namespace {

bool isStep(const Instruction& instruction) {
  return (instruction.opcode == ADDIU || instruction.opcode == DADDIU) &&
         instruction.operand(2).isImmediate();
}

/// Of an access, or of the DADDIU that makes an address.
std::optional<OffsetAccess> addressOf(const Instruction& instruction) {
  if (instruction.row->operands[1].role != OperandRow::Role::Base ||
      !instruction.operand(2).isImmediate())
    return std::nullopt;
  return OffsetAccess{&instruction.operand(1), &instruction.operand(2).value};
}

void delaySteps(Function& function) {
  nj::delaySteps(function, {isStep, [](const Instruction& step) { return step.opcode == DADDIU; },
                            addressOf, fitsSigned16});
}

class Hooks final : public MachineHooks {
public:
  void lowerFrame(Function& function, const FrameRegion& region) const override {
    mips::lowerFrame(function, region);
  }
  bool needsFrame(const Function& function, const Instruction& instruction) const override {
    if (needsGot(instruction))
      return !function.isOnlyCalledHere;
    return MachineHooks::needsFrame(function, instruction);
  }

  std::span<const TargetPass> passes() const override {
    static constexpr TargetPass own[] = {{"late-steps",
                                          "a loop's steps after the last use of the old value",
                                          TargetPass::When::Optimised, delaySteps}};
    return own;
  }

  std::optional<OffsetAccess> offsetAccess(const Instruction& instruction) const override {
    const Opcode opcode = instruction.opcode;
    if ((opcode >= LB && opcode <= SD) || (opcode >= LWC1 && opcode <= SDC1))
      return OffsetAccess{&instruction.operand(1), &instruction.operand(2).value};
    return std::nullopt;
  }
};

class Spills final : public SpillHooks {
public:
  Instruction* store(Function& function, Register from, std::uint32_t slot) const override {
    return function.make(std::array{SD, SWC1, SDC1}[function.classOf(from)],
                         {use(from), slotOperand(slot), immediate(0)});
  }
  Instruction* reload(Function& function, Register to, std::uint32_t slot) const override {
    return function.make(std::array{LD, LWC1, LDC1}[function.classOf(to)],
                         {def(to), slotOperand(slot), immediate(0)});
  }
  Opcode conditionalMove(ClassId) const override { return generic::Copy; }
};

} // namespace

const MachineHooks& machineHooks() {
  static const Hooks hooks;
  return hooks;
}

const SpillHooks& spillHooks() {
  static const Spills hooks;
  return hooks;
}

} // namespace nj::mips
