// Tells unwinders what the instructions of a prologue or an epilogue do, by following them.
#pragma once

#include "compiler/machine/function.h"

namespace nj::arm {

/// Gives each instruction from `first` up to `end` its Instruction::frameState, and notes where
/// registers are saved. `state` is the frame before them; returns the frame after them.
FrameState describeFrame(Function& function, Instruction* first, const Instruction* end,
                         FrameState state);

} // namespace nj::arm
