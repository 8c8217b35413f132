// The blocks of an LLVM function: their dominators and loops, and their phis when edges change.
#pragma once

#include "compiler/support/flow_graph.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/IR/Function.h>
#include <llvm/IR/Instructions.h>

namespace nj {

/// Stale once a block or an edge is added.
class ControlFlow {
public:
  using Id = FlowGraph::Id;

  explicit ControlFlow(llvm::Function& function) : graph_(analyse(function)) {}

  const FlowGraph& graph() const { return graph_; }
  Id size() const { return blocks_.size(); }
  llvm::BasicBlock* block(Id id) const { return blocks_[id]; }
  Id id(const llvm::BasicBlock* block) const { return ids_.find(block)->second; }
  Id blockOf(const llvm::Instruction* instruction) const { return id(instruction->getParent()); }
  /// In the order of the terminator's.
  std::span<const FlowGraph::Edge> edgesFrom(Id id) const {
    return {edges_.data() + firstEdge_[id], edges_.data() + firstEdge_[id + 1]};
  }

  /// False for a block that was added since.
  bool loopContains(Id loop, const llvm::BasicBlock* block) const {
    const auto found = ids_.find(block);
    return found != ids_.end() && graph_.loopContains(loop, found->second);
  }
  /// Whether `to` is in a loop that `from` is outside.
  bool entersLoop(Id from, Id to) const {
    return graph_.loopOf(to) != FlowGraph::none && !graph_.loopContains(graph_.loopOf(to), from);
  }
  /// Whether every path to `later` passes `earlier` first.
  bool precedes(const llvm::Instruction* earlier, const llvm::Instruction* later) const {
    return earlier->getParent() == later->getParent()
               ? earlier->comesBefore(later)
               : graph_.dominates(blockOf(earlier), blockOf(later));
  }

private:
  FlowGraph analyse(llvm::Function& function);

  std::vector<llvm::BasicBlock*> blocks_;
  llvm::DenseMap<const llvm::BasicBlock*, Id> ids_;
  std::vector<FlowGraph::Edge> edges_;
  std::vector<Id> firstEdge_;
  FlowGraph graph_;
};

/// Keeps phis right while terminators are replaced by trees of new blocks. Each phi is rewritten
/// once, at the end, since mending it edge by edge takes quadratic time.
class PhiUpdater {
public:
  /// Forgets the edges of the terminator that `origin` still has.
  void removeEdges(llvm::BasicBlock* origin);
  /// A new edge, which carries the values that the edge from `origin` to `to` did.
  void addEdge(llvm::BasicBlock* origin, llvm::BasicBlock* from, llvm::BasicBlock* to);
  void apply();

private:
  struct NewEdge {
    llvm::BasicBlock* origin;
    llvm::BasicBlock* from;
  };
  llvm::DenseSet<llvm::BasicBlock*> origins_;
  llvm::MapVector<llvm::BasicBlock*, llvm::SmallVector<NewEdge, 2>> edgesInto_;
};

/// One for each successor, from the metadata; empty if there is none.
llvm::SmallVector<double, 2> branchWeights(const llvm::Instruction& terminator);
/// Only their ratios matter.
void setBranchWeights(llvm::Instruction& terminator, llvm::ArrayRef<double> weights);

} // namespace nj
