// Sends branches past blocks that only jump, and joins a block to its only successor if it is the
// only way there. All edges are rebuilt at once, since moving them one by one is quadratic in a
// switch.
#include "compiler/machine/passes.h"

namespace nj {
namespace {

/// By block id: where control ends up. Empty if no block only jumps.
std::vector<Block*> finalTargets(const Function& function) {
  const auto onwards = [&](const Block* block) {
    const bool skippable =
        block->id != 0 && block->addressSymbol == noSymbol && block->first == block->last;
    return skippable ? jumpTarget(function, *block) : nullptr;
  };
  if (std::ranges::none_of(function.layout, onwards))
    return {};
  std::vector<Block*> targets(function.blocks.size());
  std::vector<Block*> path;
  for (Block* at : function.layout) {
    // Until its path is done a block stands for itself, which ends a cycle of jumps.
    while (targets[at->id] == nullptr) {
      targets[at->id] = at;
      path.push_back(at);
      if (Block* next = onwards(at))
        at = next;
    }
    for (const Block* passed : path)
      targets[passed->id] = targets[at->id];
    path.clear();
  }
  return targets;
}

/// With the branches go the compares that only they read.
void dropPointlessBranches(Block& block) {
  Instruction* jump = block.last;
  if (!jump->has(property::Branch) || jump->previous == nullptr ||
      !jump->previous->has(property::Branch))
    return;
  while (jump->previous != nullptr && jump->previous->has(property::Branch) &&
         jump->previous->operand(0).id == jump->operand(0).id)
    block.remove(jump->previous);
  while (jump->previous != nullptr && jump->previous->has(property::Compare) &&
         !jump->previous->isVolatile)
    block.remove(jump->previous);
}

void skipJumps(Function& function) {
  const std::vector<Block*> targets = finalTargets(function);
  if (targets.empty())
    return;
  for (auto& table : function.jumpTables)
    for (std::uint32_t& id : table)
      if (targets[id] != nullptr)
        id = targets[id]->id;
  for (Block* block : function.layout)
    block->predecessors.clear();

  std::vector<std::uint32_t> edgeIndex(function.blocks.size());
  for (Block* block : function.layout) {
    for (Instruction* at = block->firstTerminator(); at != nullptr; at = at->next)
      for (Operand& operand : at->operands())
        if (operand.kind == Operand::Kind::Block)
          operand.id = targets[operand.id]->id;
    std::uint32_t count = 0;
    for (const Successor edge : block->successors) {
      Block* to = targets[edge.block->id];
      if (!to->predecessors.empty() && to->predecessors.back() == block) {
        block->successors[edgeIndex[to->id]].probability += edge.probability;
      } else {
        to->predecessors.push_back(block);
        edgeIndex[to->id] = count;
        block->successors[count++] = {to, edge.probability};
      }
    }
    block->successors.resize(count);
    if (block->last != nullptr)
      dropPointlessBranches(*block);
  }
  removeUnreachableBlocks(function);
}

} // namespace

void foldBranches(Function& function) {
  skipJumps(function);
  for (Block* block : function.layout)
    while (joinSuccessor(function, *block))
      ;
  std::erase_if(function.layout, isDeleted);
}

} // namespace nj
