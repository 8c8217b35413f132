#include "compiler/regalloc/loose_ties.h"

#include "compiler/regalloc/spill_hooks.h"

#include <utility>

namespace nj {
namespace {

UnitMask unitsOf(const Function& function, const Operand& operand) {
  return function.target.registers[operand.id].units;
}

void tieFallback(Function& function, const SpillHooks& hooks, Instruction& instruction) {
  Operand* fallback = fallbackUse(instruction);
  if (fallback == nullptr)
    return;
  Block& block = *instruction.block;
  const Register result = instruction.operand(0).id;
  const Register other = std::exchange(fallback->id, result);
  const Opcode move = hooks.conditionalMove(function.classOf(result));
  const auto readsResult = [&](const Operand& operand) {
    return &operand != fallback && operand.isUse() &&
           (unitsOf(function, operand) & unitsOf(function, *fallback)) != 0;
  };
  if (other != result && std::ranges::none_of(instruction.operands(), readsResult)) {
    block.insert(&instruction, function.make(generic::Copy, {def(result), use(other)}));
  } else if (other != result) {
    // The result's register holds an input until the instruction has run.
    Instruction* otherwise = function.make(move, {def(result), use(other), tiedUse(result, 0)});
    otherwise->condition = opposite(instruction.condition);
    block.insert(instruction.next, otherwise);
  }
  if (instruction.opcode == move && instruction.operand(1).id == result)
    block.remove(&instruction);
}

void tieTwoAddress(Function& function, const SpillHooks& hooks, Instruction& instruction) {
  const Register result = instruction.operand(0).id;
  Register& tied = instruction.operand(1).id;
  if (tied == result)
    return;
  Block& block = *instruction.block;
  if (instruction.has(property::Commutes) && instruction.operand(2).id == result) {
    commute(instruction);
  } else if (hooks.hasThreeAddressForm(instruction)) {
    block.insert(&instruction, hooks.threeAddressForm(function, instruction))->location =
        instruction.location;
    block.remove(&instruction);
  } else {
    block.insert(&instruction, function.make(generic::Copy, {def(result), use(tied)}))->location =
        instruction.location;
    tied = result;
  }
}

} // namespace

void commute(Instruction& instruction) {
  std::swap(instruction.operand(1).id, instruction.operand(2).id);
  if (instruction.condition != always)
    instruction.condition = opposite(instruction.condition);
}

bool isLooseTwoAddress(const Instruction& instruction) {
  if (instruction.operand(0).isEarly || instruction.row->operands[1].tiedTo != 0)
    return false;
  if (instruction.has(property::Commutes))
    return instruction.operandCount == 3 && instruction.operand(2).isUse();
  return std::ranges::none_of(instruction.operands().subspan(2), [](const Operand& operand) {
    return operand.isRegister() || operand.kind == Operand::Kind::Clobbers;
  });
}

Operand* fallbackUse(const Instruction& instruction) {
  if (instruction.condition == always || instruction.writesFlags() ||
      instruction.operandCount != instruction.row->operandCount() + 1)
    return nullptr;
  Operand& last = instruction.operands().back();
  const auto plain = [](const Operand& operand) { return !operand.isDef && operand.tiedTo < 0; };
  const bool onlyTie =
      last.tiedTo == 0 && !instruction.operand(0).isEarly &&
      std::ranges::all_of(instruction.operands().subspan(1, instruction.operandCount - 2), plain);
  return onlyTie ? &last : nullptr;
}

void tightenTies(Function& function, const SpillHooks& hooks) {
  for (const Block* block : function.layout)
    for (Instruction* at = block->first; at != nullptr;) {
      Instruction* next = at->next;
      if (isTwoAddress(*at))
        tieTwoAddress(function, hooks, *at);
      else if (at->condition != always)
        tieFallback(function, hooks, *at);
      at = next;
    }
}

} // namespace nj
