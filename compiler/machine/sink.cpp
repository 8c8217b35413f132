// Moves a value down to the colder block that dominates all its uses, or on to the edge whose phis
// alone read it. Code is visited backwards, so the uses of a value have found their places before
// it does, and a whole expression sinks in one pass.
#include "compiler/machine/passes.h"
#include "compiler/machine/ssa.h"

namespace nj {
namespace {

using Id = FlowGraph::Id;

constexpr float colder = 0.8F;
/// A block on an edge costs a jump.
constexpr float rareEdge = 0.4F;
/// Bounds the walks up the dominator tree.
constexpr unsigned mostSteps = 24;

/// Where a value is needed: in a block, or on the edge from there to `edgeTo`.
struct Need {
  Id block = FlowGraph::none;
  Id edgeTo = FlowGraph::none;
};

class Sinker {
public:
  Sinker(Function& function, const FlowGraph& graph)
      : function_(function), graph_(graph), needs_(function.registerLimit()) {}

  void run() {
    for (const Block* block : function_.layout) {
      const bool reachable = graph_.position(block->id) != FlowGraph::none;
      for (const Instruction* at = block->first; at != nullptr; at = at->next) {
        if (at->opcode == generic::Phi)
          for (unsigned i = 1; i < at->operandCount; i += 2)
            addNeed(at->operand(i).id, {at->operand(i + 1).id, block->id});
        else if (reachable)
          break;
        else
          addNeeds(*at, {0});
      }
    }
    const auto order = graph_.order();
    for (std::size_t i = order.size(); i-- != 0;)
      sinkFrom(*function_.blocks[order[i]]);
  }

private:
  void addNeed(Register reg, Need added) {
    Need& need = needs_[reg];
    if (graph_.position(added.block) == FlowGraph::none)
      added = {0};
    if (need.block == FlowGraph::none) {
      need = added;
    } else if (need.block != added.block || need.edgeTo != added.edgeTo) {
      need.edgeTo = FlowGraph::none;
      if (graph_.dominates(added.block, need.block))
        need.block = added.block;
      for (unsigned steps = 0; !graph_.dominates(need.block, added.block); ++steps)
        need.block = steps < mostSteps ? graph_.immediateDominator(need.block) : 0;
    }
  }

  void addNeeds(const Instruction& instruction, Need place) {
    for (const Operand& operand : instruction.operands())
      if (isVirtualUse(operand))
        addNeed(operand.id, place);
  }

  void sinkFrom(Block& block) {
    edgeBlocks_.clear();
    bool memoryChanges = false;
    for (Instruction *at = block.last, *previous = nullptr;
         at != nullptr && at->opcode != generic::Phi; at = previous) {
      previous = at->previous;
      memoryChanges |=
          at->has(property::Stores | property::SideEffects | property::Call) || at->isVolatile;
      Need place = {block.id};
      if (block.successors.size() > 1 && onlyComputes(function_.target, *at) &&
          !(memoryChanges && readsChangingMemory(*at)))
        place = choosePlace(*at);
      addNeeds(*at, place);
      if (place.block == block.id && place.edgeTo == FlowGraph::none)
        continue;
      Block* to = place.edgeTo == FlowGraph::none ? function_.blocks[place.block]
                                                  : blockOnEdge(block, place.edgeTo);
      block.remove(at);
      to->insert(to->firstAfterPhis(), at);
    }
  }

  Need choosePlace(const Instruction& instruction) const {
    Block& home = *instruction.block;
    const Need stay = {home.id};
    const Need need = needs_[instruction.operand(0).id];
    if (need.block == FlowGraph::none || instruction.opcode == generic::Undefined ||
        (instruction.operandCount > 1 && instruction.operand(1).isDef) ||
        !graph_.dominates(home.id, need.block))
      return stay;
    if (need.block == home.id) {
      const bool pays = need.edgeTo != FlowGraph::none && home.successors.size() == 2 &&
                        function_.canSplitEdge(&home) && isWorthABlock(home, need.edgeTo);
      return pays ? need : stay;
    }
    Id id = need.block;
    for (unsigned steps = 0; id != home.id && steps < mostSteps; ++steps) {
      const Block& block = *function_.blocks[id];
      const bool adjacent = block.predecessors.size() == 1 && block.predecessors.front() == &home;
      if (graph_.loopOf(id) == graph_.loopOf(home.id) &&
          block.frequency < home.frequency * colder &&
          (adjacent || !readsChangingMemory(instruction)))
        return {id};
      id = graph_.immediateDominator(id);
    }
    return stay;
  }

  bool isWorthABlock(const Block& from, Id to) const {
    if (std::ranges::count(edgeBlocks_, to, &EdgeBlock::to) != 0)
      return true;
    const Block* target = function_.blocks[to];

    return !function_.optimiseForSize && graph_.position(to) > graph_.position(from.id) &&
           !isCrowded(*target) && edgeProbability(from, target) < rareEdge;
  }

  Block* blockOnEdge(Block& from, Id to) {
    if (const auto found = std::ranges::find(edgeBlocks_, to, &EdgeBlock::to);
        found != edgeBlocks_.end())
      return found->block;
    edgeBlocks_.push_back({to, function_.splitEdge(&from, function_.blocks[to])});
    return edgeBlocks_.back().block;
  }

  struct EdgeBlock {
    Id to;
    Block* block;
  };

  Function& function_;
  const FlowGraph& graph_;
  /// By register, for the uses seen so far.
  std::vector<Need> needs_;
  /// Those on the edges out of the present block.
  std::vector<EdgeBlock> edgeBlocks_;
};

} // namespace

void sinkValues(Function& function, const FlowGraph& graph) {
  if (function.layout.size() > 1)
    Sinker(function, graph).run();
}

} // namespace nj
