// A masked load, store, gather or scatter becomes a test and a plain access for each lane. The
// vectoriser writes them for processors that have them.
#include "compiler/ir/passes.h"
#include "compiler/support/error.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>

namespace nj {

using namespace llvm;

bool isMaskedAccess(const Instruction& instruction) {
  const auto* call = dyn_cast<IntrinsicInst>(&instruction);
  return call && is_contained({Intrinsic::masked_load, Intrinsic::masked_store,
                               Intrinsic::masked_gather, Intrinsic::masked_scatter},
                              call->getIntrinsicID());
}

void expandMaskedAccess(Instruction& access) {
  // (address, alignment, mask, other lanes), or (value, address, alignment, mask).
  const bool stores = access.getType()->isVoidTy();
  const auto operand = [&](unsigned index) { return access.getOperand(index + (stores ? 1 : 0)); };
  Value* vector = access.getOperand(stores ? 0 : 3);
  const auto* type = dyn_cast<FixedVectorType>(vector->getType());
  const DataLayout& layout = access.getDataLayout();
  if (!type || layout.getTypeAllocSizeInBits(type->getElementType()) !=
                   layout.getTypeSizeInBits(type->getElementType()))
    throw Unsupported("a masked access of a scalable vector, or of lanes with padding");
  Type* element = type->getElementType();
  const Align alignment =
      commonAlignment(cast<ConstantInt>(operand(1))->getMaybeAlignValue().valueOrOne(),
                      layout.getTypeAllocSize(element));

  IRBuilder<> builder(&access);
  for (unsigned lane = 0; lane < type->getNumElements(); ++lane) {
    BasicBlock* test = access.getParent();
    BasicBlock* after = test->splitBasicBlock(&access);
    BasicBlock* active = BasicBlock::Create(access.getContext(), "", test->getParent(), after);
    test->getTerminator()->eraseFromParent();
    builder.SetInsertPoint(test);
    builder.CreateCondBr(builder.CreateExtractElement(operand(2), lane), active, after);

    builder.SetInsertPoint(active);
    Value* address = operand(0)->getType()->isVectorTy()
                         ? builder.CreateExtractElement(operand(0), lane)
                         : builder.CreateConstGEP1_64(element, operand(0), lane);
    if (stores) {
      builder.CreateAlignedStore(builder.CreateExtractElement(vector, lane), address, alignment);
    } else {
      PHINode* phi = PHINode::Create(vector->getType(), 2, "", after->begin());
      phi->addIncoming(vector, test);
      Value* loaded = builder.CreateAlignedLoad(element, address, alignment);
      phi->addIncoming(builder.CreateInsertElement(vector, loaded, lane), active);
      vector = phi;
    }
    builder.CreateBr(after);
  }
  if (!stores)
    access.replaceAllUsesWith(vector);
  access.eraseFromParent();
}

} // namespace nj
