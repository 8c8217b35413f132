// What runs inside a Slurm job: it builds or measures what the night asks for.
#pragma once

#include "harness/support/files.h"

namespace nightjar {

/// Returns when the night has no more work for it.
void workOnNode(const Path& folder);

} // namespace nightjar
