// Questions about the graph of blocks, and edits to it, that several passes share.
#pragma once

#include "compiler/machine/function.h"
#include "compiler/support/flow_graph.h"

#include <optional>

namespace nj {

FlowGraph flowGraphOf(const Function& function);

/// The blocks of each loop and of the loops within it, in reverse postorder. That lists a block
/// once for each loop around it, so the lists of very deep loops are left empty.
std::vector<std::vector<FlowGraph::Id>> loopMembers(const FlowGraph& graph);

/// Sets Block::frequency from the edge probabilities, with 1 for the entry.
void estimateFrequencies(Function& function, const FlowGraph& graph);

/// Moving an edge takes time in proportion to the edges of the blocks at its ends. Optional edits
/// leave blocks with very many alone, and so stay linear.
inline bool isCrowded(const Block& block) {
  return block.predecessors.size() + block.successors.size() > 1024;
}
inline bool leadsToCrowded(const Block& block) {
  return std::ranges::any_of(block.successors,
                             [](const Successor& edge) { return isCrowded(*edge.block); });
}

/// The edge must exist.
float edgeProbability(const Block& from, const Block* to);

/// A block's ending that is one conditional branch and one jump, to different blocks.
struct TwoWayBranch {
  Instruction* branch;
  Instruction* jump;
  Block* taken;
  Block* other;
};
std::optional<TwoWayBranch> twoWayBranch(const Function& function, const Block& block);

/// Where the block goes, if its only terminator is a jump; otherwise null.
Block* jumpTarget(const Function& function, const Block& block);

/// Whether the block's only terminator is an unconditional return or tail call.
bool endsInReturn(const Block& block);

/// The number of instructions that give code, or `limit` + 1 if there are more than `limit`.
/// Inline assembly is always too long, since a copy would define its labels again.
unsigned sizeUpTo(const Block& block, unsigned limit);

/// Replaces the jump that ends `block` by a copy of `tail`, its target. There must be no phis, and
/// `tail` must have no jump table.
void appendCopy(Function& function, Block& block, Block& tail);

/// Moves the code of the block that `block` jumps to into it, if nothing else leads there. That
/// block is then deleted, but is the caller's to take out of the layout. There must be no phis.
bool joinSuccessor(const Function& function, Block& block);

inline bool isDeleted(const Block* block) {
  return block->first == nullptr && block->predecessors.empty() && block->addressSymbol == noSymbol;
}

/// Drops the blocks that neither the entry nor a block address leads to. There must be no phis.
void removeUnreachableBlocks(Function& function);

} // namespace nj
