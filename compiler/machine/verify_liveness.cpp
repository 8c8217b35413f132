#include "compiler/machine/print.h"
#include "compiler/machine/verify_parts.h"

namespace nj {
namespace {

UnitMask unitsOf(const Function& function, const Operand& operand) {
  return operand.isRegister() && !isVirtual(operand.id)
             ? function.target.registers[operand.id].units
             : 0;
}

struct Effects {
  UnitMask read = 0;
  UnitMask clobbered = 0;
  UnitMask defined = 0;
};

Effects effectsOf(const Function& function, const Instruction& instruction) {
  Effects effects;
  for (const Operand& operand : instruction.operands())
    if (operand.kind == Operand::Kind::Clobbers)
      effects.clobbered |= operand.value;
    else
      (operand.isDef ? effects.defined : effects.read) |= unitsOf(function, operand);
  return effects;
}

/// Finds a mask for the start of each block. Bits are only ever added, so each block is visited at
/// most 65 times.
class Propagation {
public:
  explicit Propagation(const Function& function)
      : masks_(function.blocks.size()), waiting_(function.blocks.size()),
        reached_(function.blocks.size()) {}

  void add(const Block& block, UnitMask bits) {
    if (reached_[block.id] && (bits & ~masks_[block.id]) == 0)
      return;
    masks_[block.id] |= bits;
    reached_[block.id] = true;
    if (!waiting_[block.id])
      work_.push_back(&block);
    waiting_[block.id] = true;
  }
  /// Null when there is no more to do.
  const Block* next() {
    if (done_ == work_.size())
      return nullptr;
    waiting_[work_[done_]->id] = false;
    return work_[done_++];
  }
  UnitMask at(const Block& block) const { return masks_[block.id]; }
  bool reached(const Block& block) const { return reached_[block.id]; }

private:
  std::vector<UnitMask> masks_;
  std::vector<bool> waiting_;
  std::vector<bool> reached_;
  std::vector<const Block*> work_;
  std::size_t done_ = 0;
};

/// Follows the units that may hold nothing of use.
class DefinedUnits {
public:
  explicit DefinedUnits(const Function& function) : function_(function), undefined_(function) {}

  void verify(Findings& findings) {
    undefined_.add(*function_.layout[0], ~(function_.arguments | function_.target.calleeSaved));
    while (const Block* block = undefined_.next())
      walk(*block, nullptr);
    for (const Block* block : function_.layout)
      if (undefined_.reached(*block))
        walk(*block, &findings);
  }

private:
  void walk(const Block& block, Findings* findings) {
    const bool isSsa = function_.stage == Function::Stage::Ssa;
    // Before allocation, no physical register is live from one block to another.
    const UnitMask entering = isSsa && block.id != 0 ? ~UnitMask{0} : undefined_.at(block);
    // While the flags stay as they are, instructions with one condition all run or all do not.
    std::vector<UnitMask> under(function_.target.conditionNames.size(), entering);
    bool hasGoto = false;
    for (const Instruction* at = block.first; at != nullptr; at = at->next) {
      const UnitMask before = under[at->condition];
      if (findings != nullptr)
        verifyReads(*at, before & ~function_.reserved, *findings);
      if (at->has(property::Branch))
        undefined_.add(*function_.blocks[at->operand(0).id], before);
      hasGoto |= at->opcode == generic::InlineAsmGoto;
      step(*at, under);
    }
    const UnitMask undefined = under[always];
    const Instruction* last = block.last;
    if (last != nullptr && (last->has(property::IndirectBranch) || hasGoto))
      for (const Successor& edge : block.successors)
        undefined_.add(*edge.block, undefined);
    else if (last == nullptr || !last->endsFlow())
      undefined_.add(*followerOf(block), undefined);
  }

  void step(const Instruction& instruction, std::span<UnitMask> under) const {
    const Condition own = instruction.condition;
    if (instruction.has(property::Terminator)) {
      if (own != always)
        for (UnitMask& units : under)
          units &= under[opposite(own)];
      return;
    }
    const Effects effects = effectsOf(function_, instruction);
    for (std::size_t condition = 0; condition < under.size(); ++condition) {
      if (own == always || own == condition)
        under[condition] = (under[condition] | effects.clobbered) & ~effects.defined;
      else if (condition != opposite(own))
        under[condition] |= effects.clobbered & ~effects.defined;
    }
    if (own != always)
      under[always] &= under[own] | under[opposite(own)];
    // If the condition of a conditional compare holds after it, it held before it too.
    for (std::size_t condition = 0; condition < under.size(); ++condition)
      if (instruction.writesFlags() && condition != own)
        under[condition] = under[always];
      else
        under[condition] &= under[always];
  }

  const Block* followerOf(const Block& block) {
    if (followers_.empty()) {
      followers_.resize(function_.blocks.size());
      for (std::size_t i = 1; i < function_.layout.size(); ++i)
        followers_[function_.layout[i - 1]->id] = function_.layout[i];
    }
    return followers_[block.id];
  }

  void verifyReads(const Instruction& instruction, UnitMask undefined, Findings& findings) const {
    for (const Operand& operand : instruction.operands())
      if (operand.isUse() && (unitsOf(function_, operand) & undefined) != 0)
        findings.add(instruction,
                     printRegister(function_, operand.id) + " may be undefined or clobbered");
  }

  const Function& function_;
  Propagation undefined_;
  std::vector<const Block*> followers_;
};

/// Returns what is live into the block.
UnitMask walkBack(const Function& function, const Block& block, UnitMask live, Findings* findings) {
  for (const Instruction* at = block.last; at != nullptr; at = at->previous) {
    const Effects effects = effectsOf(function, *at);
    if (at->has(property::Return) && function.stage >= Function::Stage::Framed)
      live |= function.target.calleeSaved;
    const UnitMask after = live | function.reserved;
    if (at->condition == always)
      live &= ~(effects.clobbered | effects.defined);
    for (const Operand& operand : at->operands()) {
      const UnitMask units = unitsOf(function, operand);
      if (findings == nullptr || units == 0)
        continue;
      const bool ends = (units & (operand.isDef ? after : live | function.reserved)) == 0;
      if (ends != (operand.isDef ? operand.isDead : operand.isKill))
        findings->add(*at, printRegister(function, operand.id) +
                               (ends ? " lacks its " : " has a wrong ") +
                               (operand.isDef ? "dead flag" : "kill flag"));
    }
    live |= effects.read;
  }
  return live;
}

void verifyKills(const Function& function, Findings& findings) {
  Propagation liveOut(function);
  for (std::size_t index = function.layout.size(); index-- != 0;)
    liveOut.add(*function.layout[index], 0);
  while (const Block* block = liveOut.next()) {
    const UnitMask live = walkBack(function, *block, liveOut.at(*block), nullptr);
    for (const Block* predecessor : block->predecessors)
      liveOut.add(*predecessor, live);
  }
  for (const Block* block : function.layout)
    walkBack(function, *block, liveOut.at(*block), &findings);
}

/// Checks the 64 slots from `first` on. Returns those that may be empty after the block.
UnitMask walkSlots(const Function& function, const Block& block, std::uint32_t first,
                   UnitMask empty, Findings* findings) {
  for (const Instruction* at = block.first; at != nullptr && empty != 0; at = at->next)
    for (const Operand& operand : at->operands()) {
      if (operand.kind != Operand::Kind::Slot || operand.id - first >= 64 ||
          function.frame.slots[operand.id].kind != Slot::Kind::Spill)
        continue;
      const UnitMask bit = UnitMask{1} << (operand.id - first);
      if (at->has(property::Stores))
        empty &= ~bit;
      else if (findings != nullptr && (empty & bit) != 0)
        findings->add(*at, "the spill slot may not have been stored");
    }
  return empty;
}

void verifySpillSlots(const Function& function, Findings& findings) {
  const std::vector<Slot>& slots = function.frame.slots;
  const auto spills = std::ranges::find(slots, Slot::Kind::Spill, &Slot::kind);
  for (auto first = static_cast<std::uint32_t>(spills - slots.begin()); first < slots.size();
       first += 64) {
    Propagation empty(function);
    empty.add(*function.layout[0], ~UnitMask{0});
    while (const Block* block = empty.next()) {
      const UnitMask after = walkSlots(function, *block, first, empty.at(*block), nullptr);
      for (const Successor& edge : block->successors)
        empty.add(*edge.block, after);
    }
    for (const Block* block : function.layout)
      walkSlots(function, *block, first, empty.at(*block), &findings);
  }
}

} // namespace

void verifyLiveness(const Function& function, Findings& findings) {
  DefinedUnits(function).verify(findings);
  if (function.hasKillFlags)
    verifyKills(function, findings);
  if (function.stage == Function::Stage::Allocated)
    verifySpillSlots(function, findings);
}

} // namespace nj
