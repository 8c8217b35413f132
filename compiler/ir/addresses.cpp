#include "compiler/ir/addresses.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>

namespace nj {

using namespace llvm;

std::optional<Address> splitAddress(Value* value, const DataLayout& layout,
                                    const IrTraits& traits) {
  auto* element = dyn_cast<GetElementPtrInst>(value);
  if (!element || !element->getType()->isPointerTy())
    return std::nullopt;
  Address address{element->getPointerOperand()};
  std::uint64_t offset = 0;
  for (auto step = gep_type_begin(element); step != gep_type_end(element); ++step) {
    Value* index = step.getOperand();
    const auto* constant = dyn_cast<ConstantInt>(index);
    if (StructType* record = step.getStructTypeOrNull()) {
      offset += layout.getStructLayout(record)
                    ->getElementOffset(constant->getZExtValue())
                    .getKnownMinValue();
      continue;
    }
    const TypeSize stride = step.getSequentialElementStride(layout);
    if (stride.isScalable() || !index->getType()->isIntegerTy(traits.wordBits))
      return std::nullopt;
    if (constant)
      offset += constant->getZExtValue() * stride.getFixedValue();
    else if (!stride.isZero())
      address.indices.push_back({index, static_cast<std::int64_t>(stride.getFixedValue())});
  }
  address.offset = SignExtend64(offset, traits.wordBits);
  return address;
}

AddressModes addressModesOf(Instruction& access, const DataLayout& layout, const IrTraits& traits) {
  Type* type = getLoadStoreType(&access);
  return traits.addressModes(
      {.bytes = static_cast<unsigned>(layout.getTypeStoreSize(type).getKnownMinValue()),
       .floating = type->isFPOrFPVectorTy(),
       .signExtends = access.hasOneUse() && isa<SExtInst>(access.user_back())});
}

Value* addOffset(Value* base, std::int64_t offset, Instruction* place, const IrTraits& traits) {
  if (offset == 0)
    return base;
  Type* byte = Type::getInt8Ty(base->getContext());
  Constant* amount = ConstantInt::getSigned(Type::getIntNTy(base->getContext(), traits.wordBits),
                                            SignExtend64(offset, traits.wordBits));
  if (auto* constant = dyn_cast<Constant>(base))
    return ConstantExpr::getGetElementPtr(byte, constant, amount);
  return GetElementPtrInst::Create(byte, base, {amount}, "", place->getIterator());
}

Value* addIndex(Value* base, Term index, Instruction* place) {
  Type* byte = Type::getInt8Ty(base->getContext());
  return GetElementPtrInst::Create(index.scale == 1 ? byte : ArrayType::get(byte, index.scale),
                                   base, {index.value}, "", place->getIterator());
}

void eraseIfUnused(Value* value) {
  SmallVector<Instruction*, 4> unused;
  const auto consider = [&](Value* candidate) {
    if (isa<GetElementPtrInst, BinaryOperator, CastInst, CmpInst>(candidate) &&
        candidate->use_empty())
      unused.push_back(cast<Instruction>(candidate));
  };
  consider(value);
  while (!unused.empty()) {
    Instruction* instruction = unused.pop_back_val();
    for (Use& operand : instruction->operands()) {
      Value* source = operand;
      operand.set(nullptr);
      consider(source);
    }
    instruction->eraseFromParent();
  }
}

} // namespace nj
