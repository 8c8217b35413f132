// x86's part in machine/late_steps.h.
#include "compiler/machine/late_steps.h"

#include "compiler/target/x86/operands.h"
#include "compiler/target/x86/passes.h"

namespace nj::x86 {
namespace {

std::optional<OffsetAccess> addressOf(const Instruction& instruction) {
  for (unsigned i = 0; i < instruction.row->operandCount(); ++i)
    if (placeOf(instruction.row->operands[i]) == Place::Memory &&
        instruction.operand(i + displacementOperand).isImmediate())
      return OffsetAccess{&instruction.operand(i),
                          &instruction.operand(i + displacementOperand).value};
  return std::nullopt;
}

Instruction& asAddress(Function& function, const Instruction& step, Instruction& position) {
  return before(function, position)
      .emit(widthOf(step) == Quad ? LEA64 : LEA32,
            {step.operand(0), offsetFrom(use(step.operand(1).id), step.operand(2).value)});
}

} // namespace

void delaySteps(Function& function) {
  nj::delaySteps(
      function, {[](const Instruction& instruction) { return isLong(instruction.opcode, ADD32ri); },
                 [](const Instruction& step) { return widthOf(step) == Quad; }, addressOf,
                 [](std::int64_t value) { return fitsImmediate(value); }, asAddress});
}

} // namespace nj::x86
