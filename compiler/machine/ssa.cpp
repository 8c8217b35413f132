#include "compiler/machine/ssa.h"

namespace nj {

bool computeAlike(const Instruction& one, const Instruction& other) {
  return one.opcode == other.opcode && one.condition == other.condition &&
         one.setsFlags == other.setsFlags &&
         std::ranges::equal(one.operands(), other.operands(),
                            [](const Operand& left, const Operand& right) {
                              return left.isDef ? right.isDef : left.sameAs(right);
                            });
}

std::vector<bool> findDirectlyUsed(const Function& function) {
  std::vector<bool> used(function.registerLimit());
  for (const Block* block : function.layout)
    for (const Instruction* at = block->firstAfterPhis(); at != nullptr; at = at->next)
      if (at->opcode != generic::Copy)
        for (const Operand& operand : at->operands())
          if (operand.isUse() && operand.tiedTo < 0)
            used[operand.id] = true;
  return used;
}

std::vector<std::uint32_t> countUses(const Function& function) {
  std::vector<std::uint32_t> counts(function.registerLimit());
  for (const Block* block : function.layout)
    for (const Instruction* at = block->first; at != nullptr; at = at->next)
      for (const Operand& operand : at->operands())
        if (operand.isUse())
          ++counts[operand.id];
  return counts;
}

void Renaming::replace(Instruction& repeat, const Instruction& kept) {
  for (unsigned i = 0; i < repeat.operandCount; ++i)
    if (repeat.operand(i).isDef)
      rename(repeat.operand(i).id, kept.operand(i).id);
  repeat.block->remove(&repeat);
}

void Renaming::apply(Instruction& instruction) const {
  for (Operand& operand : instruction.operands())
    while (operand.isUse() && names_[operand.id] != noRegister)
      operand.id = names_[operand.id];
}

void Renaming::apply(Function& function) const {
  if (empty_)
    return;
  for (const Block* block : function.layout)
    for (Instruction* at = block->first; at != nullptr; at = at->next)
      apply(*at);
}

} // namespace nj
