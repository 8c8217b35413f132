// The machine passes, in the order in which they run. Each is described in the file of its name.
#pragma once

#include "compiler/machine/control_flow.h"
#include "compiler/machine/hooks.h"

namespace nj {

// In SSA form. A graph stays good until a pass adds blocks.
void removeDeadCode(Function& function);
void eliminateCommonSubexpressions(Function& function, const FlowGraph& graph);
void foldCompares(Function& function, const MachineHooks& hooks);
void formIndexedAccesses(Function& function, const MachineHooks& hooks);
/// These two may add blocks on forward edges, at the end of the layout.
void sinkValues(Function& function, const FlowGraph& graph);
void hoistInvariants(Function& function, const FlowGraph& graph);

// After allocation.
void cleanUpCopies(Function& function, const MachineHooks& hooks);
void foldBranches(Function& function);
/// A region that leaves out early exits, if the function has any that need no frame.
std::optional<FrameRegion> shrinkWrap(Function& function, const MachineHooks& hooks);

// After frame lowering.
void convertToConditional(Function& function);
/// Returns whether it changed anything.
bool mergeTails(Function& function);
void placeBlocks(Function& function);
void duplicateTails(Function& function);
/// Drops the jumps to the next block.
void useFallThrough(Function& function);
void dropRepeatedCompares(Function& function);
void describeCallFrames(Function& function);

} // namespace nj
