// The register allocator. Its steps, each described in its own header:
//
//   edges, leave_ssa    phis and ties become copies
//   live_ranges         registers that copies join are coalesced into values
//   assign, split       pieces of values get registers, by priority and eviction
//   transfers           moves, stores and reloads join the pieces
//   checker             under -verify, proves the result right
#pragma once

#include "compiler/codegen/pass_runner.h"
#include "compiler/machine/function.h"

namespace nj {

class SpillHooks;

/// From SSA form to physical registers and spill slots. No Phi is left, and no Copy of a register
/// to itself; other Copy instructions stay for frame lowering to replace.
void allocateRegisters(Function& function, const SpillHooks& hooks, PassRunner& passes);

} // namespace nj
