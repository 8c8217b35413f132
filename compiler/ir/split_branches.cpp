// A branch on `a && b` or `a || b` becomes two branches. That keeps both conditions out of
// registers, and the work for `b` moves behind the first branch, where it is often skipped.
#include "compiler/ir/passes.h"

#include <llvm/IR/Constants.h>

#include <optional>

namespace nj {
namespace {

using namespace llvm;

struct Junction {
  Value* first;
  Value* second;
  bool isAnd;
};

std::optional<Junction> asJunction(Value* value) {
  if (auto* logic = dyn_cast<BinaryOperator>(value);
      logic && (logic->getOpcode() == Instruction::And || logic->getOpcode() == Instruction::Or))
    return Junction{logic->getOperand(0), logic->getOperand(1),
                    logic->getOpcode() == Instruction::And};
  if (auto* select = dyn_cast<SelectInst>(value)) {
    if (select->getFalseValue() == ConstantInt::getFalse(value->getContext()))
      return Junction{select->getCondition(), select->getTrueValue(), true};
    if (select->getTrueValue() == ConstantInt::getTrue(value->getContext()))
      return Junction{select->getCondition(), select->getFalseValue(), false};
  }
  return std::nullopt;
}

/// The value as an instruction of the block with a single use, or null.
Instruction* privateTo(const BasicBlock* block, Value* value) {
  auto* instruction = dyn_cast<Instruction>(value);
  return instruction && instruction->getParent() == block && instruction->hasOneUse() ? instruction
                                                                                      : nullptr;
}

/// Looks through `freeze`, which changes nothing for a condition that is tested once, and `not`.
void simplifyCondition(BranchInst& branch) {
  while (Instruction* condition = privateTo(branch.getParent(), branch.getCondition())) {
    if (condition->getOpcode() == Instruction::Xor &&
        condition->getOperand(1) == ConstantInt::getTrue(branch.getContext()))
      branch.swapSuccessors();
    else if (!isa<FreezeInst>(condition) || !condition->getOperand(0)->hasOneUse())
      return;
    branch.setCondition(condition->getOperand(0));
    condition->eraseFromParent();
  }
}

bool isMemoryUnchangedAfter(const Instruction* load) {
  constexpr int lookAhead = 16;
  const Instruction* next = load->getNextNode();
  for (int i = 0; next && i < lookAhead && !next->mayWriteToMemory(); ++i)
    next = next->getNextNode();
  return next == nullptr;
}

/// Moves what only `branch` needs from the end of `from` into the branch's block.
void moveConditionDown(BasicBlock* from, BranchInst* branch) {
  constexpr std::size_t mostMoved = 32;
  SmallVector<Instruction*, 8> moved{branch};
  for (std::size_t i = 0; i < moved.size() && i < mostMoved; ++i)
    for (Value* operand : moved[i]->operands()) {
      Instruction* source = privateTo(from, operand);
      if (!source)
        continue;
      const auto* load = dyn_cast<LoadInst>(source);
      if (load ? load->isSimple() && isMemoryUnchangedAfter(load)
               : isa<CmpInst, BinaryOperator, CastInst, GetElementPtrInst, SelectInst, FreezeInst>(
                     source)) {
        source->moveBefore(moved.back());
        moved.push_back(source);
      }
    }
}

/// Returns the second branch, or null if the branch is left alone.
BranchInst* split(BranchInst& branch) {
  simplifyCondition(branch);
  BasicBlock* block = branch.getParent();
  Instruction* condition = privateTo(block, branch.getCondition());
  const std::optional<Junction> junction = condition ? asJunction(condition) : std::nullopt;
  if (!junction)
    return nullptr;
  BasicBlock* rest =
      BasicBlock::Create(block->getContext(), "", block->getParent(), block->getNextNode());
  BranchInst* second =
      BranchInst::Create(branch.getSuccessor(0), branch.getSuccessor(1), junction->second, rest);
  const unsigned undecided = junction->isAnd ? 0 : 1;
  branch.setSuccessor(undecided, rest);
  branch.setCondition(junction->first);
  condition->eraseFromParent();
  moveConditionDown(block, second);

  // Each branch is taken to decide half of the cases that either could.
  if (SmallVector<double, 2> weights = branchWeights(branch); !weights.empty()) {
    weights[1 - undecided] /= 2;
    setBranchWeights(*second, weights);
    weights[undecided] += weights[1 - undecided];
    setBranchWeights(branch, weights);
  }
  return second;
}

} // namespace

void splitBranches(Function& function) {
  PhiUpdater phis;
  for (BasicBlock& origin : make_early_inc_range(function)) {
    auto* branch = dyn_cast<BranchInst>(origin.getTerminator());
    if (!branch || branch->isUnconditional() || isa<CmpInst>(branch->getCondition()))
      continue;
    phis.removeEdges(&origin);
    SmallVector<BranchInst*, 4> branches{branch};
    for (std::size_t i = 0; i < branches.size(); ++i) {
      while (BranchInst* second = split(*branches[i]))
        branches.push_back(second);
      for (BasicBlock* successor : successors(branches[i]))
        phis.addEdge(&origin, branches[i]->getParent(), successor);
    }
  }
  phis.apply();
}

} // namespace nj
