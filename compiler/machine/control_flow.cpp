#include "compiler/machine/control_flow.h"

namespace nj {

FlowGraph flowGraphOf(const Function& function) {
  std::vector<FlowGraph::Edge> edges;
  edges.reserve(function.layout.size() * 2);
  for (const Block* block : function.layout)
    for (const Successor& edge : block->successors)
      edges.push_back({block->id, edge.block->id});
  return {static_cast<FlowGraph::Id>(function.blocks.size()), edges};
}

float edgeProbability(const Block& from, const Block* to) {
  return std::ranges::find(from.successors, to, &Successor::block)->probability;
}

std::optional<TwoWayBranch> twoWayBranch(const Function& function, const Block& block) {
  if (block.successors.size() != 2)
    return std::nullopt;
  Instruction* jump = block.last;
  Instruction* branch = jump->previous;
  if (!jump->has(property::Branch) || jump->condition != always || branch == nullptr ||
      !branch->has(property::Branch) || block.firstTerminator() != branch)
    return std::nullopt;
  return TwoWayBranch{branch, jump, function.blocks[branch->operand(0).id],
                      function.blocks[jump->operand(0).id]};
}

Block* jumpTarget(const Function& function, const Block& block) {
  const Instruction* jump = block.last;
  if (jump == nullptr || !jump->has(property::Branch) || jump->condition != always ||
      block.firstTerminator() != jump)
    return nullptr;
  return function.blocks[jump->operand(0).id];
}

bool endsInReturn(const Block& block) {
  return block.last != nullptr && block.last->has(property::Return) &&
         block.last->condition == always && block.firstTerminator() == block.last;
}

unsigned sizeUpTo(const Block& block, unsigned limit) {
  unsigned size = 0;
  for (const Instruction* at = block.first; at != nullptr && size <= limit; at = at->next)
    size += at->opcode != generic::Undefined;
  return size;
}

void removeUnreachableBlocks(Function& function) {
  std::vector<bool> reached(function.blocks.size());
  std::vector<Block*> found;
  found.reserve(function.layout.size());
  const auto reach = [&](Block* block) {
    if (!reached[block->id]) {
      reached[block->id] = true;
      found.push_back(block);
    }
  };
  for (Block* block : function.layout)
    if (block->id == 0 || block->addressSymbol != noSymbol)
      reach(block);
  for (std::size_t done = 0; done != found.size();)
    for (const Successor& edge : found[done++]->successors)
      reach(edge.block);
  if (found.size() == function.layout.size())
    return;

  const auto unreached = [&](const Block* block) { return !reached[block->id]; };
  for (Block* block : function.layout) {
    std::erase_if(block->predecessors, unreached);
    if (unreached(block)) {
      block->first = block->last = nullptr;
      block->successors.clear();
    }
  }
  std::erase_if(function.layout, unreached);
}

} // namespace nj
