// Address arithmetic, taken apart and put together again, for `lsr` and `sink-addresses`. All of it
// wraps at the word size, and what is built carries no flags, so every regrouping is exact.
#pragma once

#include "compiler/ir/traits.h"

#include <llvm/IR/Instructions.h>

#include <optional>

namespace nj {

struct Term {
  llvm::Value* value;
  std::int64_t scale;

  bool operator==(const Term&) const = default;
};

/// base + the sum of the indices + offset, in bytes.
struct Address {
  llvm::Value* base;
  llvm::SmallVector<Term, 2> indices;
  std::int64_t offset = 0;
};

/// Nothing if the value is no scalar `getelementptr` instruction with word-sized indices.
std::optional<Address> splitAddress(llvm::Value* value, const llvm::DataLayout& layout,
                                    const IrTraits& traits);

/// The operand that holds the address of a load or store; null for other instructions.
inline llvm::Use* addressOperand(llvm::Instruction& instruction) {
  if (llvm::isa<llvm::LoadInst>(instruction))
    return &instruction.getOperandUse(llvm::LoadInst::getPointerOperandIndex());
  if (llvm::isa<llvm::StoreInst>(instruction))
    return &instruction.getOperandUse(llvm::StoreInst::getPointerOperandIndex());
  return nullptr;
}
inline bool isAddressOperand(const llvm::Use& use) {
  return addressOperand(*llvm::cast<llvm::Instruction>(use.getUser())) == &use;
}

AddressModes addressModesOf(llvm::Instruction& access, const llvm::DataLayout& layout,
                            const IrTraits& traits);

/// base + offset, computed before `place`.
llvm::Value* addOffset(llvm::Value* base, std::int64_t offset, llvm::Instruction* place,
                       const IrTraits& traits);
/// base + index, whose scale is positive.
llvm::Value* addIndex(llvm::Value* base, Term index, llvm::Instruction* place);

/// Erases the value if it is unused arithmetic, and then its operands likewise.
void eraseIfUnused(llvm::Value* value);

} // namespace nj
