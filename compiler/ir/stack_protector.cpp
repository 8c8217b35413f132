// A function that asks for a stack protector keeps a copy of the C library's guard word between its
// arrays and its return address, and compares the two before it returns.
#include "compiler/ir/addresses.h"
#include "compiler/ir/passes.h"
#include "compiler/support/error.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include <climits>

namespace nj {
namespace {

using namespace llvm;

bool holdsCharacters(const Type* type, std::uint64_t least) {
  if (type->isArrayTy() && type->getArrayElementType()->isIntegerTy(8))
    return type->getArrayNumElements() >= least;
  return any_of(type->subtypes(), [&](const Type* part) { return holdsCharacters(part, least); });
}

bool isOnlyLoadedAndStored(const AllocaInst& local) {
  return all_of(local.uses(), [](const Use& use) {
    return isAddressOperand(use) || cast<Instruction>(use.getUser())->isLifetimeStartOrEnd();
  });
}

bool needsGuard(const Function& function) {
  if (function.hasFnAttribute(Attribute::StackProtectReq))
    return true;
  const bool strong = function.hasFnAttribute(Attribute::StackProtectStrong);
  const std::uint64_t least =
      function.getFnAttributeAsParsedInteger("stack-protector-buffer-size", 8);
  for (const BasicBlock& block : function)
    for (const Instruction& instruction : block)
      if (const auto* local = dyn_cast<AllocaInst>(&instruction))
        if (local->isArrayAllocation() || holdsCharacters(local->getAllocatedType(), least) ||
            (strong && (isBuffer(*local) || !isOnlyLoadedAndStored(*local))))
          return true;
  return false;
}

bool holdsArray(const Type* type) {
  return type->isArrayTy() || any_of(type->subtypes(), holdsArray);
}

/// Computes the guard's address, since keeping it would cost a register that could be spilled.
Value* guardAddress(IRBuilder<>& builder, Module& module, const IrTraits& traits) {
  const StringRef place = module.getStackProtectorGuard();
  if (traits.guardOffset != 0 && (place.empty() || place == "tls") &&
      module.getStackProtectorGuardReg().empty() && module.getStackProtectorGuardSymbol().empty()) {
    const int stated = module.getStackProtectorGuardOffset();
    Value* thread = builder.CreateIntrinsic(Intrinsic::thread_pointer, {}, {});
    return builder.CreatePtrAdd(
        thread, ConstantInt::getSigned(builder.getIntNTy(traits.wordBits),
                                       stated != INT_MAX ? stated : traits.guardOffset));
  }
  if (!place.empty() && place != "global")
    throw Unsupported("a stack protector whose guard is in " + place.str());
  if (traits.guardOffset != 0 && place.empty())
    throw Unsupported("a stack protector whose guard has its own register or symbol");
  const StringRef name = module.getStackProtectorGuardSymbol();
  return module.getOrInsertGlobal(name.empty() ? "__stack_chk_guard" : name, builder.getPtrTy());
}

} // namespace

bool isBuffer(const AllocaInst& local) {
  return local.isArrayAllocation() || holdsArray(local.getAllocatedType());
}

const AllocaInst* protectStack(Function& function, const IrTraits& traits) {
  if (!function.hasStackProtectorFnAttr() || !needsGuard(function))
    return nullptr;
  SmallVector<Instruction*> exits;
  for (BasicBlock& block : function)
    if (isa<ReturnInst>(block.getTerminator())) {
      CallInst* jump = block.getTerminatingMustTailCall();
      exits.push_back(jump ? jump : block.getTerminator());
    }
  if (exits.empty())
    return nullptr;

  Module& module = *function.getParent();
  IRBuilder<> builder(&function.front().front());
  const auto read = [&](Value* from) { return builder.CreateLoad(builder.getPtrTy(), from, true); };
  AllocaInst* copy = builder.CreateAlloca(builder.getPtrTy());
  builder.CreateStore(read(guardAddress(builder, module, traits)), copy, true);

  BasicBlock* smashed = BasicBlock::Create(function.getContext(), "", &function);
  builder.SetInsertPoint(smashed);
  builder.CreateCall(module.getOrInsertFunction("__stack_chk_fail", builder.getVoidTy()));
  builder.CreateUnreachable();
  for (Instruction* exit : exits) {
    BasicBlock* check = exit->getParent();
    BasicBlock* intact = check->splitBasicBlock(exit);
    check->getTerminator()->eraseFromParent();
    builder.SetInsertPoint(check);
    Value* expected = read(guardAddress(builder, module, traits));
    builder.CreateCondBr(builder.CreateICmpEQ(expected, read(copy)), intact, smashed);
  }
  return copy;
}

} // namespace nj
