#include "compiler/regalloc/tidy.h"

#include "compiler/regalloc/leave_ssa.h"
#include "compiler/regalloc/spill_hooks.h"

#include <bit>
#include <utility>

namespace nj {
namespace {

constexpr std::uint32_t noSlot = ~0U;

UnitMask unitsOf(const Function& function, const Operand& operand) {
  return function.target.registers[operand.id].units;
}

UnitMask writtenBy(const Function& function, const Instruction& instruction) {
  UnitMask written = 0;
  for (const Operand& operand : instruction.operands())
    if (operand.isDef)
      written |= unitsOf(function, operand);
    else if (operand.kind == Operand::Kind::Clobbers)
      written |= operand.value;
  return written;
}

/// Of a store or reload.
std::uint32_t spillSlotOf(const Function& function, const Instruction& instruction) {
  if (instruction.has(property::Loads | property::Stores))
    for (const Operand& operand : instruction.operands())
      if (operand.kind == Operand::Kind::Slot &&
          function.frame.slots[operand.id].kind == Slot::Kind::Spill)
        return operand.id;
  return noSlot;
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

/// Numbers the contents of registers and spill slots as it goes down a block.
class Forwarder {
public:
  explicit Forwarder(Function& function)
      : function_(function), inSlot_(function.frame.slots.size()) {}

  void run(Block& block) {
    known_ = 0;
    blockStart_ = count_;
    for (Instruction* at = block.first; at != nullptr;) {
      Instruction* next = at->next;
      visit(*at);
      at = next;
    }
  }

private:
  struct Contents {
    std::uint32_t number = 0;
    /// Tells a wide register's contents from those of its halves.
    Register reg = noRegister;
  };

  /// 0 if nothing is known.
  std::uint32_t find(Register reg) const {
    const UnitMask units = function_.target.registers[reg].units;
    if ((units & ~known_) != 0)
      return 0;
    for (UnitMask left = units; left != 0; left &= left - 1)
      if (inUnit_[std::countr_zero(left)].reg != reg)
        return 0;
    return inUnit_[std::countr_zero(units)].number;
  }
  std::uint32_t set(Register reg, std::uint32_t number) {
    const UnitMask units = function_.target.registers[reg].units;
    known_ |= units & ~function_.reserved;
    for (UnitMask left = units; left != 0; left &= left - 1)
      inUnit_[std::countr_zero(left)] = {number, reg};
    return number;
  }
  std::uint32_t numberOf(Register reg) {
    const std::uint32_t number = find(reg);
    return number != 0 ? number : set(reg, ++count_);
  }

  void visit(Instruction& instruction) {
    const std::uint32_t slot = spillSlotOf(function_, instruction);
    if (instruction.opcode != generic::Copy && slot == noSlot) {
      if (known_ != 0)
        known_ &= ~writtenBy(function_, instruction);
      return;
    }
    Block& block = *instruction.block;
    const Register reg = instruction.operand(0).id;
    if (instruction.has(property::Stores)) {
      if (std::exchange(inSlot_[slot], numberOf(reg)) == find(reg))
        block.remove(&instruction);
      return;
    }
    if (slot != noSlot && inSlot_[slot] <= blockStart_)
      inSlot_[slot] = ++count_;
    const std::uint32_t number =
        slot != noSlot ? inSlot_[slot] : numberOf(instruction.operand(1).id);
    if (find(reg) == number) {
      block.remove(&instruction);
      return;
    }
    for (UnitMask left = slot != noSlot ? known_ : 0; left != 0; left &= left - 1)
      if (const Register holder = inUnit_[std::countr_zero(left)].reg; find(holder) == number) {
        block.insert(&instruction, function_.make(generic::Copy, {def(reg), use(holder)}));
        block.remove(&instruction);
        break;
      }
    set(reg, number);
  }

  Function& function_;
  std::array<Contents, 64> inUnit_;
  UnitMask known_ = 0;
  std::vector<std::uint32_t> inSlot_;
  std::uint32_t count_ = 0;
  /// Numbers up to this one are from other blocks.
  std::uint32_t blockStart_ = 0;
};

bool isNeedless(const Function& function, const Instruction& instruction, UnitMask live) {
  if (instruction.operandCount == 0 || !instruction.operand(0).isDef ||
      (unitsOf(function, instruction.operand(0)) & live) != 0)
    return false;
  return instruction.opcode == generic::Copy || isRepeatable(function, instruction) ||
         spillSlotOf(function, instruction) != noSlot;
}

/// Sets the flags for what is live out of the block so far, and returns what is live into it. Each
/// instruction's mark says whether it is needed.
UnitMask markBlock(const Function& function, const Block& block, UnitMask live) {
  for (Instruction* at = block.last; at != nullptr; at = at->previous) {
    at->mark = isNeedless(function, *at, live) ? 0 : 1;
    if (at->mark == 0)
      continue;
    const UnitMask ended = at->condition == always ? writtenBy(function, *at) : 0;
    const UnitMask passing = (live & ~ended) | function.reserved;
    UnitMask read = 0;
    for (Operand& operand : at->operands()) {
      if (operand.isDef) {
        operand.isDead = (unitsOf(function, operand) & live) == 0;
      } else if (operand.isRegister()) {
        operand.isKill = (unitsOf(function, operand) & passing) == 0;
        read |= unitsOf(function, operand);
      }
    }
    live = passing | read;
  }
  return live;
}

} // namespace

void tieFallbacks(Function& function, const SpillHooks& hooks) {
  for (const Block* block : function.layout)
    for (Instruction* at = block->first; at != nullptr;) {
      Instruction* next = at->next;
      if (at->condition != always)
        tieFallback(function, hooks, *at);
      at = next;
    }
}

void forwardCopies(Function& function) {
  Forwarder forwarder(function);
  for (Block* block : function.layout)
    forwarder.run(*block);
}

std::vector<UnitMask> sweepAndMarkKills(Function& function) {
  std::vector<UnitMask> liveIn(function.blocks.size());
  std::vector<UnitMask> liveOut(function.blocks.size(), function.reserved);
  std::vector<Block*> work = function.layout;
  std::vector<bool> waiting(function.blocks.size(), true);
  while (!work.empty()) {
    const Block* block = work.back();
    work.pop_back();
    waiting[block->id] = false;
    const UnitMask live = liveIn[block->id] = markBlock(function, *block, liveOut[block->id]);
    for (Block* predecessor : block->predecessors) {
      if ((live & ~liveOut[predecessor->id]) == 0)
        continue;
      liveOut[predecessor->id] |= live;
      if (!waiting[predecessor->id])
        work.push_back(predecessor);
      waiting[predecessor->id] = true;
    }
  }
  for (Block* block : function.layout)
    for (Instruction* at = block->first; at != nullptr;)
      at = at->mark == 0 ? block->remove(at) : at->next;
  function.hasKillFlags = true;
  return liveIn;
}

} // namespace nj
