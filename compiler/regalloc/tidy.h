// Small passes over code that has just got its physical registers.
#pragma once

#include "compiler/machine/function.h"

namespace nj {

class SpillHooks;

/// Gives each fallbackUse() its def's register, adding a move where it had another.
void tieFallbacks(Function& function, const SpillHooks& hooks);

/// Drops copies, reloads and repeatable instructions whose results nothing needs, and makes the
/// kill and dead flags exact. Returns the units live into each block, by id.
std::vector<UnitMask> sweepAndMarkKills(Function& function);

} // namespace nj
