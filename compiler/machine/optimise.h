// The machine passes on both sides of register allocation.
#pragma once

#include "compiler/codegen/pass_runner.h"
#include "compiler/machine/function.h"

namespace nj {

class MachineHooks;

/// From selected code to SSA code that is ready for allocation, with its block frequencies and
/// reserved registers set.
void optimiseSsa(Function& function, const MachineHooks& hooks, PassRunner& passes);

/// From allocated code to its final form: frame, branches and layout.
void finishFunction(Function& function, const MachineHooks& hooks, PassRunner& passes);

} // namespace nj
