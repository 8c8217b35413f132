#include "compiler/target/mips/late_steps.h"

#include "compiler/target/mips/instructions.h"

#include <algorithm>

namespace nj::mips {
namespace {

constexpr int furthestSearch = 48;

bool reads(const Instruction& instruction, Register reg) {
  return std::ranges::any_of(instruction.operands(), [&](const Operand& operand) {
    return operand.isUse() && operand.id == reg;
  });
}

/// Whether it reads `base` only to add a number, and could add `change` more.
bool canRebase(const Instruction& instruction, Register base, std::int64_t change) {
  return instruction.row->operands[1].role == OperandRow::Role::Base &&
         instruction.operand(1).sameAs(use(base)) && !instruction.operand(0).sameAs(use(base)) &&
         instruction.operand(2).isImmediate() &&
         fitsSigned16(instruction.operand(2).value + change);
}

void rebase(Instruction& instruction, Register base, std::int64_t change) {
  instruction.operand(1).id = base;
  instruction.operand(2).value += change;
}

/// Moves the step down to the first instruction that cannot do without it. Those that follow are
/// made to count from the new value, where they can.
void delay(Instruction& step) {
  const Register next = step.operand(0).id;
  const Register old = step.operand(1).id;
  const std::int64_t amount = step.operand(2).value;
  const bool isWide = step.opcode == DADDIU;
  Instruction* lastReader = nullptr;
  Instruction* at = step.next;
  int steps = 0;
  for (; !at->has(property::Terminator) && steps < furthestSearch; at = at->next, ++steps) {
    if (reads(*at, next) && !(isWide && canRebase(*at, next, amount)))
      break;
    if (reads(*at, old))
      lastReader = at;
  }
  if (lastReader != nullptr) {
    for (Instruction* passed = step.next; passed != lastReader->next; passed = passed->next)
      if (reads(*passed, next))
        rebase(*passed, old, amount);
    step.block->remove(&step);
    lastReader->block->insert(lastReader->next, &step);
  }
  for (; isWide && at != nullptr && steps < furthestSearch; at = at->next, ++steps)
    if (canRebase(*at, old, -amount))
      rebase(*at, next, -amount);
}

} // namespace

void delaySteps(Function& function) {
  // By register: the result of a phi that it flows into.
  std::vector<Register> becomes(function.registerLimit());
  for (const Block* block : function.layout)
    for (const Instruction* phi = block->first; phi->opcode == generic::Phi; phi = phi->next)
      for (unsigned i = 1; i < phi->operandCount; i += 2)
        becomes[phi->operand(i).id] = phi->operand(0).id;
  for (const Block* block : function.layout) {
    for (Instruction *at = block->last, *previous = nullptr; at != nullptr; at = previous) {
      previous = at->previous;
      if ((at->opcode == ADDIU || at->opcode == DADDIU) && at->operand(2).isImmediate() &&
          at->operand(1).sameAs(use(becomes[at->operand(0).id])))
        delay(*at);
    }
  }
}

} // namespace nj::mips
