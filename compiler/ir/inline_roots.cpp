// A call of sqrt stays a call in the IR because it may set errno, but it does so only for a
// negative argument. So the instruction gives the result, and the call is made just in that case.
#include "compiler/ir/passes.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/MDBuilder.h>

namespace nj {
namespace {

using namespace llvm;

bool isRoot(const CallInst& call) {
  const Type* type = call.getType();
  const Function* callee = call.getCalledFunction();
  return (type->isFloatTy() || type->isDoubleTy()) && callee != nullptr &&
         callee->isDeclaration() && callee->getName() == (type->isFloatTy() ? "sqrtf" : "sqrt") &&
         call.arg_size() == 1 && call.getArgOperand(0)->getType() == type && !call.isNoBuiltin() &&
         !call.isMustTailCall();
}

void inlineRoot(CallInst& call) {
  BasicBlock* before = call.getParent();
  BasicBlock* after = before->splitBasicBlock(call.getNextNode());
  BasicBlock* negative = before->splitBasicBlock(&call);
  before->getTerminator()->eraseFromParent();

  IRBuilder<> builder(before);
  Value* argument = call.getArgOperand(0);
  Value* root = builder.CreateUnaryIntrinsic(Intrinsic::sqrt, argument);
  builder.CreateCondBr(builder.CreateFCmpOLT(argument, ConstantFP::getZero(call.getType())),
                       negative, after, MDBuilder(call.getContext()).createUnlikelyBranchWeights());
  builder.SetInsertPoint(after, after->begin());
  PHINode* result = builder.CreatePHI(call.getType(), 2);
  call.replaceAllUsesWith(result);
  result->addIncoming(root, before);
  result->addIncoming(&call, negative);
}

} // namespace

void inlineRoots(Function& function) {
  SmallVector<CallInst*> calls;
  for (BasicBlock& block : function)
    for (Instruction& instruction : block)
      if (auto* call = dyn_cast<CallInst>(&instruction); call != nullptr && isRoot(*call))
        calls.push_back(call);
  for (CallInst* call : reverse(calls))
    inlineRoot(*call);
}

} // namespace nj
