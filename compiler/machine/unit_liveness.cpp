#include "compiler/machine/unit_liveness.h"

namespace nj {

UnitLiveness::UnitLiveness(const Function& function)
    : function_(function), liveIn_(function.blocks.size()) {
  std::vector<UnitMask> ends(function.blocks.size());
  for (const Block* block : function.layout) {
    for (const Instruction* at = block->last; at != nullptr; at = at->previous) {
      const Transfer transfer = transferOf(*at);
      liveIn_[block->id] = (liveIn_[block->id] & ~transfer.ends) | transfer.reads;
      ends[block->id] |= transfer.ends;
    }
  }

  std::vector<Block*> work = function.layout;
  std::vector<bool> waiting(function.blocks.size(), true);
  while (!work.empty()) {
    const Block* block = work.back();
    work.pop_back();
    waiting[block->id] = false;
    for (Block* predecessor : block->predecessors) {
      const UnitMask added =
          liveIn_[block->id] & ~ends[predecessor->id] & ~liveIn_[predecessor->id];
      liveIn_[predecessor->id] |= added;
      if (added != 0 && !waiting[predecessor->id]) {
        waiting[predecessor->id] = true;
        work.push_back(predecessor);
      }
    }
  }
}

UnitMask UnitLiveness::liveOut(const Block& block) const {
  UnitMask live = function_.reserved;
  for (const Successor& edge : block.successors)
    live |= liveIn_[edge.block->id];
  return live;
}

UnitMask UnitLiveness::before(const Instruction& instruction, UnitMask live) const {
  const Transfer transfer = transferOf(instruction);
  return (live & ~transfer.ends) | transfer.reads | function_.reserved;
}

UnitLiveness::Transfer UnitLiveness::transferOf(const Instruction& instruction) const {
  auto [reads, writes] = unitEffects(function_.target, instruction);
  const bool isFramed = function_.stage >= Function::Stage::Framed;
  if (isFramed && instruction.has(property::Return))
    reads |= function_.target.calleeSaved;
  // A prologue may call a register undefined in order to push it, whatever it holds.
  const bool mayKeep =
      instruction.condition != always || (isFramed && instruction.opcode == generic::Undefined);
  return {reads, mayKeep ? 0 : writes};
}

} // namespace nj
