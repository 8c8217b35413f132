// The optimiser leaves a function with one `ret`. Selection makes a tail call only where it sees
// the return in the same block, so blocks that end in such a call get their own.
#include "compiler/ir/passes.h"

namespace nj {
namespace {

using namespace llvm;

bool onlyReturns(const ReturnInst& exit) {
  for (const Instruction& instruction : *exit.getParent())
    if (&instruction != &exit && !isa<PHINode>(instruction) && !instruction.isLifetimeStartOrEnd())
      return false;
  return true;
}

/// The call marked `tail` after which the block only jumps, or null.
CallInst* finalCall(BasicBlock* block) {
  auto* jump = dyn_cast<BranchInst>(block->getTerminator());
  if (!jump || jump->isConditional())
    return nullptr;
  auto* call = dyn_cast_or_null<CallInst>(jump->getPrevNonDebugInstruction());
  return call && call->isTailCall() && call->getIntrinsicID() == Intrinsic::not_intrinsic ? call
                                                                                          : nullptr;
}

SmallVector<CallInst*> callsReturnedBy(ReturnInst& exit) {
  SmallVector<CallInst*> calls;
  if (!exit.getReturnValue()) {
    for (BasicBlock* predecessor : predecessors(exit.getParent()))
      if (CallInst* call = finalCall(predecessor))
        calls.push_back(call);
  } else if (auto* phi = dyn_cast<PHINode>(exit.getReturnValue());
             phi && phi->getParent() == exit.getParent()) {
    for (const Use& incoming : phi->incoming_values())
      if (CallInst* call = finalCall(phi->getIncomingBlock(incoming)); call == incoming)
        calls.push_back(call);
  }
  return calls;
}

} // namespace

void duplicateReturns(Function& function) {
  SmallVector<CallInst*> calls;
  for (BasicBlock& block : function)
    if (auto* exit = dyn_cast<ReturnInst>(block.getTerminator()); exit && onlyReturns(*exit))
      calls.append(callsReturnedBy(*exit));
  PhiUpdater phis;
  for (CallInst* call : calls) {
    BasicBlock* block = call->getParent();
    phis.removeEdges(block);
    block->getTerminator()->eraseFromParent();
    ReturnInst::Create(function.getContext(), function.getReturnType()->isVoidTy() ? nullptr : call,
                       block);
  }
  phis.apply();
}

} // namespace nj
