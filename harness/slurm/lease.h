// Keeps a Slurm job from outliving the nightjar that submitted it, however that one ends.
//
// The submitter writes a new number into a file every second. No two clocks are compared, and no
// lock has to work across machines.
#pragma once

#include "harness/support/files.h"

#include <thread>

namespace nightjar::slurm {

/// On the submitter: renews the lease in `folder` until the thread is dropped.
std::jthread renewLease(const Path& folder);

/// On the node: interrupts this process once the folder is gone or the lease has lapsed.
std::jthread obeyLease(const Path& folder);

} // namespace nightjar::slurm
