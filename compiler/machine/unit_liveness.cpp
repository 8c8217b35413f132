#include "compiler/machine/unit_liveness.h"

namespace nj {

UnitLiveness::UnitLiveness(const Function& function)
    : function_(function), liveIn_(function.blocks.size()) {
  std::vector<UnitMask> ends(function.blocks.size());
  for (const Block* block : function.layout) {
    for (const Instruction* at = block->last; at != nullptr; at = at->previous) {
      const Transfer transfer = transferOf(*at, unitEffects(function.target, *at));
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

} // namespace nj
