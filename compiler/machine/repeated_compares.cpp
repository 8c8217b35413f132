// A three-way test compares the same values in two blocks. The flags are never live into a block,
// but if the layout has made the second a mere continuation of the first, the two can become one.
#include "compiler/machine/passes.h"
#include "compiler/machine/ssa.h"
#include "compiler/machine/unit_liveness.h"

namespace nj {
namespace {

constexpr unsigned window = 12;

bool onlyFallsInto(const Block& block, const Block& next) {
  return next.predecessors.front() == &block && next.addressSymbol == noSymbol &&
         !leadsToCrowded(next) && block.last != nullptr && block.last->isPredicated() &&
         block.last->has(property::Terminator) && block.successors.size() <= window;
}

/// The first compare of `next`, if the flags are already as it would leave them.
Instruction* findRepeat(const TargetDescription& target, const Block& block, const Block& next) {
  UnitMask written = 0;
  unsigned steps = 0;
  const auto findWriter = [&](Instruction* at,
                              Instruction* Instruction::* onwards) -> Instruction* {
    for (; at != nullptr && steps < window; at = at->*onwards, ++steps) {
      if (at->writesFlags())
        return at->has(property::Compare) && !at->readsFlags() && !at->has(property::Loads)
                   ? at
                   : nullptr;
      written |= unitEffects(target, *at).writes;
    }
    return nullptr;
  };
  const Instruction* earlier = findWriter(block.last, &Instruction::previous);
  Instruction* later = findWriter(next.first, &Instruction::next);
  const bool repeats = earlier != nullptr && later != nullptr && computeAlike(*earlier, *later) &&
                       (unitEffects(target, *later).reads & written) == 0;
  return repeats ? later : nullptr;
}

void join(Block& block, Block& next) {
  while (Instruction* moved = next.first) {
    next.remove(moved);
    block.append(moved);
  }
  const float share = edgeProbability(block, &next);
  block.removeSuccessor(&next);
  while (!next.successors.empty()) {
    const Successor edge = next.successors.back();
    next.removeSuccessor(edge.block);
    block.addSuccessor(edge.block, edge.probability * share);
  }
}

} // namespace

void dropRepeatedCompares(Function& function) {
  // Found beforehand, as two edges into a block become one when their sources are joined.
  std::vector<bool> hasOneWayIn(function.blocks.size());
  for (const Block* block : function.layout)
    hasOneWayIn[block->id] = block->predecessors.size() == 1;
  std::size_t kept = 0;
  for (Block* next : std::span(function.layout).subspan(1)) {
    Block& block = *function.layout[kept];
    Instruction* repeat = hasOneWayIn[next->id] && onlyFallsInto(block, *next)
                              ? findRepeat(function.target, block, *next)
                              : nullptr;
    if (repeat != nullptr) {
      next->remove(repeat);
      join(block, *next);
    } else {
      function.layout[++kept] = next;
    }
  }
  function.layout.resize(kept + 1);
}

} // namespace nj
