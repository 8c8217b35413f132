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

std::vector<std::vector<FlowGraph::Id>> loopMembers(const FlowGraph& graph) {
  constexpr std::uint32_t deepest = 12;
  const auto loops = graph.loops();
  std::vector<std::vector<FlowGraph::Id>> members(loops.size());
  std::vector<FlowGraph::Id> listedIn(loops.size());
  for (FlowGraph::Id loop = 0; loop < loops.size(); ++loop)
    listedIn[loop] = loops[loop].depth <= deepest ? loop : listedIn[loops[loop].parent];
  for (const FlowGraph::Id block : graph.order())
    if (graph.loopOf(block) != FlowGraph::none)
      for (auto loop = listedIn[graph.loopOf(block)]; loop != FlowGraph::none;
           loop = loops[loop].parent)
        members[loop].push_back(block);
  return members;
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
    size += at->isInlineAssembly() ? limit + 1 - size : at->opcode != generic::Undefined;
  return size;
}

void appendCopy(Function& function, Block& block, Block& tail) {
  block.remove(block.last);
  for (const Instruction* at = tail.first; at != nullptr; at = at->next)
    block.append(function.clone(*at));
  block.removeSuccessor(&tail);
  block.successors = tail.successors;
  for (const Successor& edge : block.successors)
    edge.block->predecessors.push_back(&block);
  tail.frequency = std::max(tail.frequency - block.frequency, tail.frequency / 64);
}

bool joinSuccessor(const Function& function, Block& block) {
  Block* next = jumpTarget(function, block);
  if (next == nullptr || next == &block || next->predecessors.size() != 1 ||
      next->addressSymbol != noSymbol || leadsToCrowded(*next))
    return false;
  block.remove(block.last);
  while (Instruction* moved = next->first) {
    next->remove(moved);
    block.append(moved);
  }
  block.successors.swap(next->successors);
  next->successors.clear();
  next->predecessors.clear();
  for (const Successor& edge : block.successors)
    *std::ranges::find(edge.block->predecessors, next) = &block;
  return true;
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
