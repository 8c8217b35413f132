// The machine passes, in the order in which they run. Each is described in the file of its name.
#pragma once

#include "compiler/machine/control_flow.h"
#include "compiler/machine/hooks.h"

namespace nj {

void placeBlocks(Function& function);
/// Drops the jumps to the next block.
void useFallThrough(Function& function);

} // namespace nj
