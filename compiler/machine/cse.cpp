// Common subexpressions, over the dominator tree. In preorder, an instruction that does not
// dominate the present one dominates no later one either, so the table needs no scopes: the newer
// one takes its place. Copies between virtual registers are dissolved on the way.
#include "compiler/machine/passes.h"
#include "compiler/machine/ssa.h"

#include <bit>

namespace nj {
namespace {

using Id = FlowGraph::Id;

std::vector<Id> dominatorPreorder(const FlowGraph& graph, std::size_t blockCount) {
  const auto order = graph.order();
  std::vector<Id> treeSize(blockCount, 1);
  for (std::size_t i = order.size(); i-- > 1;)
    treeSize[graph.immediateDominator(order[i])] += treeSize[order[i]];
  std::vector<Id> preorder(order.size());
  std::vector<Id> nextChild(blockCount, 1);
  for (const Id block : order.subspan(1)) {
    Id& place = nextChild[graph.immediateDominator(block)];
    preorder[place] = block;
    nextChild[block] = place + 1;
    place += treeSize[block];
  }
  return preorder;
}

class ExpressionTable {
public:
  explicit ExpressionTable(std::size_t most) : entries_(std::bit_ceil(most * 2 + 2)) {}

  /// The entry for such instructions, which is null at first.
  Instruction*& operator[](const Instruction& instruction) {
    std::uint64_t hash = instruction.opcode;
    for (const Operand& operand : instruction.operands())
      if (!operand.isDef)
        hash = (std::rotl(hash, 23) ^ operand.id ^ static_cast<std::uint64_t>(operand.value) << 9) *
               0x9E3779B97F4A7C15;
    for (std::size_t i = hash >> 32;; ++i) {
      Instruction*& entry = entries_[i & (entries_.size() - 1)];
      if (entry == nullptr || computeAlike(*entry, instruction))
        return entry;
    }
  }

private:
  std::vector<Instruction*> entries_;
};

} // namespace

void eliminateCommonSubexpressions(Function& function, const FlowGraph& graph) {
  const std::vector<bool> directlyUsed = findDirectlyUsed(function);
  ExpressionTable table(function.registerClasses.size());
  Renaming renaming(function);
  // The calls on the way down the tree: to a block's end here, and to an instruction in its mark.
  std::vector<std::uint32_t> callsBy(function.blocks.size());

  for (const Id id : dominatorPreorder(graph, function.blocks.size())) {
    Block& block = *function.blocks[id];
    std::uint32_t calls = id == 0 ? 0 : callsBy[graph.immediateDominator(id)];
    for (Instruction *at = block.first, *next = nullptr; at != nullptr; at = next) {
      next = at->next;
      calls += at->has(property::Call);
      if (!onlyComputes(function.target, *at) || readsChangingMemory(*at) ||
          at->opcode == generic::Undefined)
        continue;
      renaming.apply(*at);
      if (at->opcode == generic::Copy && isVirtual(at->operand(1).id)) {
        renaming.rename(at->operand(0).id, at->operand(1).id);
        block.remove(at);
        continue;
      }
      const bool cheap = needsNoRegisters(*at);
      if (cheap && !directlyUsed[at->operand(0).id])
        continue;
      if (at->has(property::Commutes) && at->operand(1).id > at->operand(2).id)
        std::swap(at->operand(1).id, at->operand(2).id);
      at->mark = calls;
      Instruction*& known = table[*at];
      // Across a call, a constant would hold one of the few registers that survive it.
      if (known != nullptr && graph.dominates(known->block->id, id) &&
          (!cheap || known->mark == calls))
        renaming.replace(*at, *known);
      else
        known = at;
    }
    callsBy[id] = calls;
  }
  renaming.apply(function);
}

} // namespace nj
