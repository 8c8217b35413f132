#include "compiler/regalloc/kill_flags.h"

#include "compiler/machine/unit_liveness.h"

namespace nj {

void markKills(Function& function) {
  const UnitLiveness liveness(function);
  for (const Block* block : function.layout) {
    UnitMask live = liveness.liveOut(*block);
    for (const Instruction* at = block->last; at != nullptr; at = at->previous) {
      const UnitMask ended = at->condition == always ? unitEffects(function.target, *at).writes : 0;
      const UnitMask passing = (live & ~ended) | function.reserved;
      for (Operand& operand : at->operands()) {
        if (!operand.isRegister())
          continue;
        const UnitMask units = function.target.registers[operand.id].units;
        operand.isDead = operand.isDef && (units & live) == 0;
        operand.isKill = !operand.isDef && (units & passing) == 0;
      }
      live = liveness.before(*at, live);
    }
  }
  function.hasKillFlags = true;
}

} // namespace nj
