// Block layout. Blocks are joined into chains along the edges whose falling through saves most, and
// the chains are put in reverse postorder, with the cold ones last.
//
// An edge out of a jump saves that jump each time. An edge out of a two-way branch saves only the
// jump to the less likely side, whichever side falls through. So a loop is cut open at an exit
// test, which rotates it.
#include "compiler/machine/passes.h"

#include <numeric>

namespace nj {
namespace {

using Id = FlowGraph::Id;

/// What a taken branch costs beyond its own instruction.
constexpr float takenCost = 0.125F;
constexpr float coldFrequency = 1.0F / 512;

struct Candidate {
  float saving;
  Id from;
  Id to;
};

std::vector<Candidate> candidatesOf(const Function& function, const FlowGraph& graph) {
  std::vector<Candidate> candidates;
  candidates.reserve(function.layout.size() * 2);
  for (const Id id : graph.order()) {
    const Block& block = *function.blocks[id];
    if (!block.last->has(property::Branch))
      continue;
    if (block.successors.size() == 2 && block.firstTerminator()->has(property::Branch)) {
      const float rarer =
          std::min(block.successors[0].probability, block.successors[1].probability);
      for (const auto [to, probability] : block.successors) {
        // Falling into a loop's header costs a jump on the way in.
        const bool backwards = graph.position(to->id) <= graph.position(id);
        const float saving = backwards ? rarer / 2 : rarer + takenCost * probability;
        candidates.push_back({block.frequency * saving, id, to->id});
      }
    } else {
      const Block* to = function.blocks[block.last->operand(0).id];
      candidates.push_back(
          {block.frequency * edgeProbability(block, to) * (1 + takenCost), id, to->id});
    }
  }
  std::ranges::sort(candidates, {}, [&](const Candidate& edge) {
    return std::tuple(-edge.saving, graph.position(edge.from), graph.position(edge.to));
  });
  return candidates;
}

} // namespace

void placeBlocks(Function& function) {
  if (function.layout.size() <= 2)
    return;
  const FlowGraph graph = flowGraphOf(function);
  std::vector<Id> next(function.blocks.size(), FlowGraph::none);
  std::vector<bool> isHead(function.blocks.size(), true);
  // For the first and the last block of a chain.
  std::vector<Id> otherEnd(function.blocks.size());
  std::iota(otherEnd.begin(), otherEnd.end(), 0);
  for (const auto [saving, from, to] : candidatesOf(function, graph)) {
    if (next[from] != FlowGraph::none || !isHead[to] || otherEnd[from] == to)
      continue;
    const Id head = otherEnd[from];
    const Id tail = otherEnd[to];
    next[from] = to;
    isHead[to] = false;
    otherEnd[head] = tail;
    otherEnd[tail] = head;
  }

  std::vector<Block*> placed;
  std::vector<Block*> cold;
  placed.reserve(function.layout.size());
  for (const Id head : graph.order()) {
    if (!isHead[head])
      continue;
    bool isCold = head != 0;
    for (Id id = head; isCold && id != FlowGraph::none; id = next[id])
      isCold = function.blocks[id]->frequency < coldFrequency;
    for (Id id = head; id != FlowGraph::none; id = next[id])
      (isCold ? cold : placed).push_back(function.blocks[id]);
  }
  placed.insert(placed.end(), cold.begin(), cold.end());
  for (Block* block : function.layout)
    if (graph.position(block->id) == FlowGraph::none)
      placed.push_back(block);
  function.layout = std::move(placed);
}

void useFallThrough(Function& function) {
  for (std::size_t i = 0; i < function.layout.size(); ++i) {
    Block& block = *function.layout[i];
    const Block* following = i + 1 < function.layout.size() ? function.layout[i + 1] : nullptr;
    if (const auto ending = twoWayBranch(function, block)) {
      const auto [branch, jump, taken, other] = *ending;
      if (taken == following ||
          (other != following && edgeProbability(block, other) > edgeProbability(block, taken))) {
        branch->condition = opposite(branch->condition);
        std::swap(branch->operand(0), jump->operand(0));
      }
    }
    if (following != nullptr && block.last != nullptr && block.last->has(property::Branch) &&
        block.last->operand(0).id == following->id)
      block.remove(block.last);
  }
  function.stage = Function::Stage::LaidOut;
}

} // namespace nj
