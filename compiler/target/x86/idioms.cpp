// The last touches, made when no other pass can be put off by them.
#include "compiler/machine/unit_liveness.h"
#include "compiler/target/x86/operands.h"
#include "compiler/target/x86/passes.h"

namespace nj::x86 {
namespace {

constexpr unsigned window = 6;

bool setsToZero(const Instruction& instruction) {
  return instruction.opcode == MOV32ri && instruction.operand(1).sameAs(immediate(0));
}

/// The instruction that sets the flags that are live at `move`, if the move could go before it.
Instruction* setterToPass(const Instruction& move) {
  const UnitMask units = unitEffects(description, move).all();
  const UnitMask written = unitsOf(move.operand(0).id);
  Instruction* at = move.previous;
  for (unsigned steps = 0; steps < window; ++steps, at = at->previous) {
    const UnitEffects effects = unitEffects(description, *at);
    if ((effects.writes & units) != 0 || (effects.reads & written) != 0 ||
        at->has(property::Terminator))
      return nullptr;
    if (at->writesFlags())
      return at->readsFlags() ? nullptr : at;
  }
  return nullptr;
}

/// These keep the rest of their register, and so would wait for whatever wrote that last.
bool convertsInteger(Opcode opcode) {
  return (opcode >= CVTSI2SS32rr && opcode <= CVTSI2SS64rm) ||
         (opcode >= CVTSI2SD32rr && opcode <= CVTSI2SD64rm);
}

void tidy(Function& function, Block& block) {
  bool flagsLive = false;
  for (Instruction *at = block.last, *previous = nullptr; at != nullptr; at = previous) {
    previous = at->previous;
    if (setsToZero(*at)) {
      // xor is shorter, but clobbers the flags.
      if (Instruction* place = flagsLive ? setterToPass(*at) : at) {
        before(function, *place).emit(ZERO32, {at->operand(0)});
        block.remove(at);
      }
    } else if (at->opcode == MOV64rr && flagsLive) {
      // A compare and its branch are one operation if nothing parts them.
      if (Instruction* place = setterToPass(*at)) {
        block.remove(at);
        block.insert(place, at);
      }
    } else if (convertsInteger(at->opcode) && !function.optimiseForSize) {
      before(function, *at).emit(ZEROPS, {at->operand(0)});
    } else {
      flagsLive = at->readsFlags() || (flagsLive && !at->writesFlags());
    }
  }
}

/// Of the three jumps after a test of floats for equality, one can go whichever way falls through.
void fallThroughParity(Block& block, const Block& next) {
  Instruction* jump = block.last;
  if (jump == nullptr || jump->opcode != JMP || jump->condition != always)
    return;
  Instruction* branch = jump->previous;
  if (branch != nullptr && branch->opcode == JMP && branch->operand(0).id == next.id) {
    jump->condition = opposite(branch->condition);
    block.remove(branch);
  }
}

} // namespace

void useIdioms(Function& function) {
  for (std::size_t i = 0; i < function.layout.size(); ++i) {
    tidy(function, *function.layout[i]);
    if (i != 0)
      fallThroughParity(*function.layout[i - 1], *function.layout[i]);
  }
}

} // namespace nj::x86
