#include "compiler/regalloc/tidy.h"

#include "compiler/regalloc/leave_ssa.h"
#include "compiler/regalloc/spill_hooks.h"

#include <utility>

namespace nj {
namespace {

UnitMask unitsOf(const Function& function, const Operand& operand) {
  return function.target.registers[operand.id].units;
}

UnitMask writtenBy(const Function& function, const Instruction& instruction) {
  UnitMask written = 0;
  for (const Operand& operand : instruction.operands())
    if (operand.isDef)
      written |= unitsOf(function, operand);
    else if (operand.kind == Operand::Kind::Clobbers)
      written |= operand.value;
  return written;
}

void tieFallback(Function& function, const SpillHooks& hooks, Instruction& instruction) {
  Operand* fallback = fallbackUse(instruction);
  if (fallback == nullptr)
    return;
  Block& block = *instruction.block;
  const Register result = instruction.operand(0).id;
  const Register other = std::exchange(fallback->id, result);
  const Opcode move = hooks.conditionalMove(function.classOf(result));
  const auto readsResult = [&](const Operand& operand) {
    return &operand != fallback && operand.isUse() &&
           (unitsOf(function, operand) & unitsOf(function, *fallback)) != 0;
  };
  if (other != result && std::ranges::none_of(instruction.operands(), readsResult)) {
    block.insert(&instruction, function.make(generic::Copy, {def(result), use(other)}));
  } else if (other != result) {
    // The result's register holds an input until the instruction has run.
    Instruction* otherwise = function.make(move, {def(result), use(other), tiedUse(result, 0)});
    otherwise->condition = opposite(instruction.condition);
    block.insert(instruction.next, otherwise);
  }
  if (instruction.opcode == move && instruction.operand(1).id == result)
    block.remove(&instruction);
}

bool isNeedless(const Function& function, const Instruction& instruction, UnitMask live) {
  if (instruction.operandCount == 0 || !instruction.operand(0).isDef ||
      (unitsOf(function, instruction.operand(0)) & live) != 0)
    return false;
  const auto isSpillSlot = [&](const Operand& operand) {
    return operand.kind == Operand::Kind::Slot &&
           function.frame.slots[operand.id].kind == Slot::Kind::Spill;
  };
  return instruction.opcode == generic::Copy || isRepeatable(function, instruction) ||
         std::ranges::any_of(instruction.operands(), isSpillSlot);
}

/// Sets the flags for what is live out of the block so far, and returns what is live into it. Each
/// instruction's mark says whether it is needed.
UnitMask markBlock(const Function& function, const Block& block, UnitMask live) {
  for (Instruction* at = block.last; at != nullptr; at = at->previous) {
    at->mark = isNeedless(function, *at, live) ? 0 : 1;
    if (at->mark == 0)
      continue;
    const UnitMask ended = at->condition == always ? writtenBy(function, *at) : 0;
    const UnitMask passing = (live & ~ended) | function.reserved;
    UnitMask read = 0;
    for (Operand& operand : at->operands()) {
      if (operand.isDef) {
        operand.isDead = (unitsOf(function, operand) & live) == 0;
      } else if (operand.isRegister()) {
        operand.isKill = (unitsOf(function, operand) & passing) == 0;
        read |= unitsOf(function, operand);
      }
    }
    live = passing | read;
  }
  return live;
}

} // namespace

void tieFallbacks(Function& function, const SpillHooks& hooks) {
  for (const Block* block : function.layout)
    for (Instruction* at = block->first; at != nullptr;) {
      Instruction* next = at->next;
      if (at->condition != always)
        tieFallback(function, hooks, *at);
      at = next;
    }
}

std::vector<UnitMask> sweepAndMarkKills(Function& function) {
  std::vector<UnitMask> liveIn(function.blocks.size());
  std::vector<UnitMask> liveOut(function.blocks.size(), function.reserved);
  std::vector<Block*> work = function.layout;
  std::vector<bool> waiting(function.blocks.size(), true);
  while (!work.empty()) {
    const Block* block = work.back();
    work.pop_back();
    waiting[block->id] = false;
    const UnitMask live = liveIn[block->id] = markBlock(function, *block, liveOut[block->id]);
    for (Block* predecessor : block->predecessors) {
      if ((live & ~liveOut[predecessor->id]) == 0)
        continue;
      liveOut[predecessor->id] |= live;
      if (!waiting[predecessor->id])
        work.push_back(predecessor);
      waiting[predecessor->id] = true;
    }
  }
  for (Block* block : function.layout)
    for (Instruction* at = block->first; at != nullptr;)
      at = at->mark == 0 ? block->remove(at) : at->next;
  function.hasKillFlags = true;
  return liveIn;
}

} // namespace nj
