// Guesses how often each edge is taken. The first of these that tells a block's edges apart
// decides: metadata, cold destinations, leaving a loop, and the kind of comparison.
#include "compiler/ir/passes.h"

#include <llvm/IR/Constants.h>

#include <numeric>

namespace nj {
namespace {

using namespace llvm;
using Id = FlowGraph::Id;

/// Weights, against 1 for an ordinary edge.
constexpr float deadEndWeight = 1.0F / 8192;
constexpr float coldCallWeight = 1.0F / 32;
constexpr float loopExitWeight = 1.0F / 24;
constexpr float unusualValueWeight = 0.6F;
constexpr float notANumberWeight = 1.0F / 1024;

float ownWeight(const BasicBlock& block) {
  if (isa<UnreachableInst>(block.getTerminator()))
    return deadEndWeight;
  for (const Instruction& instruction : block)
    if (const auto* call = dyn_cast<CallInst>(&instruction);
        call && call->hasFnAttr(Attribute::Cold))
      return coldCallWeight;
  return 1;
}

/// A block is as cold as itself or its warmest successor. Back edges count as ordinary.
std::vector<float> findBlockWeights(const ControlFlow& flow) {
  std::vector<float> weights(flow.size(), 1);
  for (const Id block : reverse(flow.graph().order())) {
    float warmest = flow.edgesFrom(block).empty() ? 1 : 0;
    for (const FlowGraph::Edge& edge : flow.edgesFrom(block))
      warmest = std::max(warmest, weights[edge.to]);
    weights[block] = std::min(warmest, ownWeight(*flow.block(block)));
  }
  return weights;
}

bool testsOneBit(const Value* value) {
  const auto* masked = dyn_cast<BinaryOperator>(value);
  if (!masked || masked->getOpcode() != Instruction::And)
    return false;
  const auto* mask = dyn_cast<ConstantInt>(masked->getOperand(1));
  return mask && mask->getValue().isPowerOf2();
}

/// The odds that the comparison holds. Pointers are seldom equal, and integers seldom zero or
/// negative.
float oddsOf(const CmpInst& compare) {
  const auto* constant = dyn_cast<ConstantInt>(compare.getOperand(1));
  const bool special = constant && (constant->isZero() || constant->isMinusOne());
  const bool seldomEqual = compare.getOperand(0)->getType()->isPointerTy() ||
                           (special && !testsOneBit(compare.getOperand(0)));
  switch (compare.getPredicate()) {
  case CmpInst::ICMP_EQ:
    return seldomEqual ? unusualValueWeight : 1;
  case CmpInst::ICMP_NE:
    return seldomEqual ? 1 / unusualValueWeight : 1;
  case CmpInst::ICMP_SLT:
    return special || (constant && constant->isOne()) ? unusualValueWeight : 1;
  case CmpInst::ICMP_SGT:
    return special ? 1 / unusualValueWeight : 1;
  case CmpInst::FCMP_OEQ:
    return unusualValueWeight;
  case CmpInst::FCMP_UNE:
    return 1 / unusualValueWeight;
  case CmpInst::FCMP_UNO:
    return notANumberWeight;
  case CmpInst::FCMP_ORD:
    return 1 / notANumberWeight;
  default:
    return 1;
  }
}

void weighEdges(const ControlFlow& flow, Id block, const std::vector<float>& blockWeights,
                std::span<float> weights) {
  const Instruction* terminator = flow.block(block)->getTerminator();
  const std::span<const FlowGraph::Edge> edges = flow.edgesFrom(block);
  const SmallVector<double, 2> given = branchWeights(*terminator);
  if (!given.empty()) {
    // Lowered switches have weights that know nothing of dead ends.
    for (std::size_t i = 0; i < edges.size(); ++i)
      weights[i] = given[i] * (blockWeights[edges[i].to] == deadEndWeight ? deadEndWeight : 1);
    return;
  }
  for (std::size_t i = 0; i < edges.size(); ++i)
    weights[i] = std::min(blockWeights[edges[i].to],
                          flow.entersLoop(edges[i].to, block) ? loopExitWeight : 1);
  if (const auto* branch = dyn_cast<BranchInst>(terminator); branch && weights[0] == weights[1])
    if (const auto* compare = dyn_cast<CmpInst>(branch->getCondition()))
      weights[0] *= oddsOf(*compare);
}

} // namespace

void estimateProbabilities(const ControlFlow& flow, PreparedFunction& prepared) {
  const std::vector<float> blockWeights = findBlockWeights(flow);
  for (const Id block : flow.graph().order()) {
    const std::span<float> weights =
        std::span(prepared.probabilities)
            .subspan(prepared.blocks[flow.graph().position(block)].firstEdge,
                     flow.edgesFrom(block).size());
    if (weights.size() < 2)
      continue;
    weighEdges(flow, block, blockWeights, weights);
    const float total = std::accumulate(weights.begin(), weights.end(), 0.0F);
    for (float& weight : weights)
      weight /= total;
  }
}

} // namespace nj
