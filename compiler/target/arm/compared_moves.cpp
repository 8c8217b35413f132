#include "compiler/target/arm/compared_moves.h"

#include "compiler/machine/control_flow.h"
#include "compiler/machine/unit_liveness.h"
#include "compiler/target/arm/instructions.h"

namespace nj::arm {
namespace {

constexpr unsigned window = 6;

/// A move to or from the compared register, after which that and the flags are left alone.
Instruction* findMove(const Instruction& compare) {
  const Register compared = compare.operand(0).id;
  Instruction* at = compare.previous;
  for (unsigned steps = 0; at != nullptr && steps < window; at = at->previous, ++steps) {
    if (at->readsFlags() || at->writesFlags())
      return nullptr;
    if (at->opcode == MOVr && (at->operand(0).id == compared || at->operand(1).id == compared))
      return at;
    if ((unitEffects(description, *at).writes & unitsOf(compared)) != 0)
      return nullptr;
  }
  return nullptr;
}

/// The first instruction from `at` on that writes `reg`, unless one reads it before, or it is far.
Instruction* nextWriter(Instruction* at, Register reg) {
  for (unsigned steps = 0; at != nullptr && steps < window; at = at->next, ++steps) {
    const UnitEffects effects = unitEffects(description, *at);
    if ((effects.all() & unitsOf(reg)) != 0)
      return (effects.reads & unitsOf(reg)) == 0 ? at : nullptr;
  }
  return nullptr;
}

/// Drops the move of a constant into a register, if only the branch on their being equal needs it.
void dropKnownConstant(const Function& function, Block& block,
                       std::optional<UnitLiveness>& liveness) {
  const auto ending = twoWayBranch(function, block);
  if (!ending || (ending->branch->condition != EQ && ending->branch->condition != NE))
    return;
  const Instruction* compare = ending->branch;
  while (!compare->writesFlags())
    compare = compare->previous;
  if (compare->opcode != CMPri || compare->condition != always)
    return;
  const bool takenIfEqual = ending->branch->condition == EQ;
  const Block& equal = takenIfEqual ? *ending->taken : *ending->other;
  const Block& unequal = takenIfEqual ? *ending->other : *ending->taken;
  const Register reg = compare->operand(0).id;

  bool untouched = true;
  for (const Instruction* at = compare->next; at != nullptr; at = at->next)
    untouched &= (unitEffects(description, *at).writes & unitsOf(reg)) == 0;
  Instruction* move =
      nextWriter(untouched && equal.predecessors.size() == 1 ? equal.first : compare->next, reg);
  if (move == nullptr || move->opcode != MOVi || move->condition != always ||
      move->operand(1).value != compare->operand(1).value)
    return;
  if (move->block == &block) {
    for (const Instruction* at = move->next; at != nullptr; at = at->next)
      if ((unitEffects(description, *at).reads & unitsOf(reg)) != 0)
        return;
    if (!liveness)
      liveness.emplace(function);
    if ((liveness->liveIn(unequal) & unitsOf(reg)) != 0)
      return;
  }
  move->block->remove(move);
}

} // namespace

void foldComparedMoves(Function& function) {
  std::optional<UnitLiveness> liveness;
  for (Block* block : function.layout)
    dropKnownConstant(function, *block, liveness);
  for (Block* block : function.layout) {
    for (Instruction *at = block->first, *next = nullptr; at != nullptr; at = next) {
      next = at->next;
      if (at->opcode != CMPri || at->condition != always || at->operand(1).value != 0)
        continue;
      if (Instruction* move = findMove(*at)) {
        block
            ->insert(move, function.make(SUBri, {move->operand(0), move->operand(1), immediate(0)}))
            ->setsFlags = true;
        block->remove(move);
        block->remove(at);
      }
    }
  }
}

} // namespace nj::arm
