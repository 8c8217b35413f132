#include "compiler/ir/control_flow.h"

#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/ProfDataUtils.h>

#include <numeric>

namespace nj {

using namespace llvm;

FlowGraph ControlFlow::analyse(Function& function) {
  for (BasicBlock& block : function)
    blocks_.push_back(&block);
  ids_.reserve(size());
  for (Id block = 0; block < size(); ++block)
    ids_[blocks_[block]] = block;
  firstEdge_.reserve(blocks_.size() + 1);
  edges_.reserve(2 * blocks_.size());
  for (Id block = 0; block < size(); ++block) {
    firstEdge_.push_back(edges_.size());
    for (const BasicBlock* successor : successors(blocks_[block]))
      edges_.push_back({block, id(successor)});
  }
  firstEdge_.push_back(edges_.size());
  return {size(), edges_};
}

void PhiUpdater::removeEdges(BasicBlock* origin) {
  origins_.insert(origin);
  for (BasicBlock* successor : successors(origin))
    if (isa<PHINode>(successor->front()))
      edgesInto_.insert({successor, {}});
}

void PhiUpdater::addEdge(BasicBlock* origin, BasicBlock* from, BasicBlock* to) {
  if (const auto found = edgesInto_.find(to); found != edgesInto_.end())
    found->second.push_back({origin, from});
}

void PhiUpdater::apply() {
  for (auto& [block, edges] : edgesInto_)
    for (PHINode& phi : block->phis()) {
      SmallDenseMap<BasicBlock*, Value*, 8> carried;
      unsigned kept = 0;
      for (unsigned i = 0; i < phi.getNumIncomingValues(); ++i) {
        BasicBlock* from = phi.getIncomingBlock(i);
        if (origins_.contains(from)) {
          carried[from] = phi.getIncomingValue(i);
        } else if (kept++ != i) {
          phi.setIncomingValue(kept - 1, phi.getIncomingValue(i));
          phi.setIncomingBlock(kept - 1, from);
        }
      }
      while (phi.getNumIncomingValues() > kept)
        phi.removeIncomingValue(phi.getNumIncomingValues() - 1, false);
      for (const NewEdge& edge : edges)
        phi.addIncoming(carried[edge.origin], edge.from);
    }
}

SmallVector<double, 2> branchWeights(const Instruction& terminator) {
  SmallVector<std::uint32_t, 2> weights;
  if (!terminator.hasMetadataOtherThanDebugLoc() || !extractBranchWeights(terminator, weights) ||
      weights.size() != terminator.getNumSuccessors())
    return {};
  SmallVector<double, 2> positive;
  for (const std::uint32_t weight : weights)
    positive.push_back(weight == 0 ? 0.01 : weight);
  return positive;
}

void setBranchWeights(Instruction& terminator, ArrayRef<double> weights) {
  constexpr double resolution = 1 << 20;
  const double total = std::accumulate(weights.begin(), weights.end(), 1e-30);
  SmallVector<std::uint32_t, 2> scaled;
  for (const double weight : weights)
    scaled.push_back(std::max(1.0, weight / total * resolution));
  terminator.setMetadata(LLVMContext::MD_prof,
                         MDBuilder(terminator.getContext()).createBranchWeights(scaled));
}

} // namespace nj
