#pragma once

#include "compiler/codegen/pass_runner.h"
#include "compiler/machine/function.h"

namespace nj {

class SpillHooks;

/// From SSA form to physical registers and spill slots. No Phi is left, and no Copy of a register
/// to itself; other Copy instructions stay for frame lowering to replace.
void allocateRegisters(Function& function, const SpillHooks& hooks, PassRunner& passes);

} // namespace nj
