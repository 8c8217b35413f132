// Blocks on critical edges, so that the copies for a phi run only when their edge is taken. Whether
// there will be any is known only after allocation, so edges are split freely and joined again.
#pragma once

#include "compiler/machine/function.h"

namespace nj {

void splitEdges(Function& function);

/// Takes back the blocks from `firstEdgeBlock` on that are empty, or whose code is harmless and
/// cheaper before the branch. `liveIn` is by block id.
void rejoinEdges(Function& function, std::uint32_t firstEdgeBlock,
                 std::span<const UnitMask> liveIn);

} // namespace nj
