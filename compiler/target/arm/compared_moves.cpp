#include "compiler/target/arm/compared_moves.h"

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

} // namespace

void foldComparedMoves(Function& function) {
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
