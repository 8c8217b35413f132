// Which register units are live, after allocation. A set is one word, so it is cheaper to compute
// liveness afresh in a pass than to keep it right through all of them.
#pragma once

#include "compiler/machine/function.h"

namespace nj {

struct UnitEffects {
  UnitMask reads = 0;
  /// Defs and clobbers, whether or not the instruction has a condition.
  UnitMask writes = 0;

  UnitMask all() const { return reads | writes; }
};

/// Of the physical registers among the operands.
inline UnitEffects unitEffects(const TargetDescription& target, const Instruction& instruction) {
  UnitEffects effects;
  for (const Operand& operand : instruction.operands()) {
    if (operand.isRegister() && !isVirtual(operand.id))
      (operand.isDef ? effects.writes : effects.reads) |= target.registers[operand.id].units;
    else if (operand.kind == Operand::Kind::Clobbers)
      effects.writes |= static_cast<UnitMask>(operand.value);
  }
  return effects;
}

/// For code whose branches all stand at the ends of blocks.
class UnitLiveness {
public:
  explicit UnitLiveness(const Function& function);

  UnitMask& liveIn(const Block& block) { return liveIn_[block.id]; }
  UnitMask liveOut(const Block& block) const;
  /// What is live before the instruction, given what is live after it.
  UnitMask before(const Instruction& instruction, UnitMask live) const {
    return before(instruction, unitEffects(function_.target, instruction), live);
  }
  /// The same, for one who has its effects at hand.
  UnitMask before(const Instruction& instruction, UnitEffects effects, UnitMask live) const {
    const Transfer transfer = transferOf(instruction, effects);
    return (live & ~transfer.ends) | transfer.reads | function_.reserved;
  }

private:
  struct Transfer {
    UnitMask reads;
    UnitMask ends;
  };
  Transfer transferOf(const Instruction& instruction, UnitEffects effects) const {
    const bool isFramed = function_.stage >= Function::Stage::Framed;
    if (isFramed && instruction.has(property::Return))
      effects.reads |= function_.target.calleeSaved;
    // A prologue may call a register undefined in order to push it, whatever it holds.
    const bool mayKeep =
        instruction.condition != always || (isFramed && instruction.opcode == generic::Undefined);
    return {effects.reads, mayKeep ? 0 : effects.writes};
  }

  const Function& function_;
  std::vector<UnitMask> liveIn_;
};

} // namespace nj
