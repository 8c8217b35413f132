#include "compiler/regalloc/edges.h"

#include "compiler/machine/control_flow.h"
#include "compiler/machine/unit_liveness.h"

namespace nj {
namespace {

/// Splitting or joining an edge takes time in proportion to its neighbours, so a huge switch gets
/// only so many.
constexpr std::size_t workLimit = 4'000'000;
/// Joining looks at all other successors for each edge.
constexpr std::size_t mostSuccessorsToHoist = 2;

/// Whether a copy before the branch would run at most twice as often as one on the edge, which
/// would also need a jump.
bool isLikely(const Block& from, const Block* to) {
  return from.successors.size() == 2 && edgeProbability(from, to) >= 0.49F;
}

/// Moves the blocks from `firstNew` on to just after their predecessors.
void placeAfterPredecessors(Function& function, std::size_t firstNew) {
  std::vector<Block*>& layout = function.layout;
  std::vector<std::uint32_t> rank(function.blocks.size());
  for (std::size_t i = 0; i < layout.size(); ++i)
    rank[layout[i]->id] = i < firstNew ? i : rank[layout[i]->predecessors[0]->id];
  std::ranges::sort(layout, {},
                    [&](const Block* block) { return std::pair(rank[block->id], block->id); });
}

bool canHoist(const Function& function, const Block& middle, std::span<const UnitMask> liveIn) {
  const Block& from = *middle.predecessors[0];
  if (from.successors.size() > mostSuccessorsToHoist)
    return false;
  UnitMask needed = 0;
  for (const Successor& edge : from.successors)
    if (edge.block != &middle)
      needed |= liveIn[edge.block->id];
  for (const Instruction* at = from.firstTerminator(); at != nullptr; at = at->next) {
    if (!at->has(property::Branch))
      return false;
    needed |= unitEffects(function.target, *at).reads;
  }
  float count = 0;
  for (const Instruction* at = middle.first; at != middle.last; at = at->next) {
    if (!at->operand(0).isDef || (function.target.registers[at->operand(0).id].units & needed) != 0)
      return false;
    count += at->opcode == generic::Undefined ? 0 : 1;
  }
  // The block costs its code and a jump, whenever it runs.
  return count * from.frequency <= (count + 1) * middle.frequency * 1.01F;
}

} // namespace

void splitEdges(Function& function) {
  std::size_t work = 0;
  std::vector<Block*> predecessors;
  const std::size_t count = function.layout.size();
  for (std::size_t index = 0; index < count; ++index) {
    Block* to = function.layout[index];
    if (to->first->opcode != generic::Phi || to->predecessors.size() < 2)
      continue;
    std::size_t phis = 0;
    for (const Instruction* at = to->first; at->opcode == generic::Phi; at = at->next)
      ++phis;
    predecessors = to->predecessors;
    for (Block* from : predecessors) {
      if (from->successors.size() < 2 || isLikely(*from, to) || !function.canSplitEdge(from))
        continue;
      const std::size_t neighbours = from->successors.size() + phis * predecessors.size();
      work += neighbours;
      if (work <= workLimit || neighbours < 64)
        function.splitEdge(from, to);
    }
  }
  if (function.layout.size() != count)
    placeAfterPredecessors(function, count);
}

void rejoinEdges(Function& function, std::uint32_t firstEdgeBlock,
                 std::span<const UnitMask> liveIn) {
  for (Block* middle : std::span(function.blocks).subspan(firstEdgeBlock)) {
    if (middle->first != middle->last && !canHoist(function, *middle, liveIn))
      continue;
    Block* from = middle->predecessors[0];
    Block* to = middle->successors[0].block;
    Instruction* position = from->firstTerminator();
    while (middle->first != middle->last) {
      Instruction* hoisted = middle->first;
      middle->remove(hoisted);
      from->insert(position, hoisted);
    }
    middle->remove(middle->last);
    middle->removeSuccessor(to);
    function.redirect(from, middle, to);
  }
  std::erase_if(function.layout, [](const Block* block) { return block->first == nullptr; });
}

} // namespace nj
