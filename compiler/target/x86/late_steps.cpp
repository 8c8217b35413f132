// A variable that a loop steps by a constant needs a second register, and a copy on each trip, if
// its old value is read after the step. So the step waits for those reads. Any that must come later
// still, and are addresses, count from the new value instead.
#include "compiler/target/x86/operands.h"
#include "compiler/target/x86/passes.h"

namespace nj::x86 {
namespace {

constexpr unsigned window = 32;
constexpr unsigned mostPhiOperands = 33;

bool reads(const Instruction& instruction, Register reg) {
  return std::ranges::any_of(instruction.operands(), [&](const Operand& operand) {
    return operand.isUse() && operand.id == reg;
  });
}

bool areFlagsLiveAfter(const Instruction& instruction) {
  const Instruction* at = instruction.next;
  while (at != nullptr && !at->readsFlags() && !at->writesFlags())
    at = at->next;
  return at != nullptr && at->readsFlags();
}

/// Gives the instruction that makes the step afterwards.
Instruction& delay(Function& function, Instruction& step) {
  Instruction* lastReader = nullptr;
  Instruction* at = step.next;
  for (unsigned steps = 0;
       steps < window && !at->has(property::Terminator) && !reads(*at, step.operand(0).id);
       ++steps, at = at->next)
    if (reads(*at, step.operand(1).id))
      lastReader = at;
  if (lastReader == nullptr || step.setsFlags)
    return step;
  const Writer writer = before(function, *lastReader->next);
  const Operand old = use(step.operand(1).id);
  Instruction& moved = areFlagsLiveAfter(*lastReader)
                           ? writer.emit(widthOf(step) == Quad ? LEA64 : LEA32,
                                         {step.operand(0), offsetFrom(old, step.operand(2).value)})
                           : writer.emit(step.opcode, {step.operand(0), old, step.operand(2)});
  moved.location = step.location;
  step.block->remove(&step);
  return moved;
}

void rebase(const Instruction& step, std::int64_t amount) {
  const Instruction* at = step.next;
  for (unsigned steps = 0; steps < window && at != nullptr; ++steps, at = at->next) {
    for (unsigned i = 0; i < at->row->operandCount(); ++i) {
      if (placeOf(at->row->operands[i]) != Place::Memory)
        continue;
      Operand& base = at->operand(i);
      Operand& displacement = at->operand(i + displacementOperand);
      if (base.isUse() && base.id == step.operand(1).id && displacement.isImmediate() &&
          fitsImmediate(displacement.value - amount)) {
        base.id = step.operand(0).id;
        displacement.value -= amount;
      }
    }
  }
}

} // namespace

void delaySteps(Function& function) {
  std::vector<const Instruction*> phiOf(function.registerLimit());
  std::vector<Instruction*> steps;
  // The layout has a phi before what it dominates.
  for (const Block* block : function.layout) {
    for (Instruction* at = block->first; at != nullptr; at = at->next) {
      if (at->opcode == generic::Phi && at->operandCount <= mostPhiOperands)
        phiOf[at->operand(0).id] = at;
      else if (isLong(at->opcode, ADD32ri) && phiOf[at->operand(1).id] != nullptr &&
               reads(*phiOf[at->operand(1).id], at->operand(0).id))
        steps.push_back(at);
    }
  }
  for (Instruction* step : steps) {
    const std::int64_t amount = step->operand(2).value;
    const bool isPointer = widthOf(*step) == Quad;
    const Instruction& delayed = delay(function, *step);
    if (isPointer)
      rebase(delayed, amount);
  }
}

} // namespace nj::x86
