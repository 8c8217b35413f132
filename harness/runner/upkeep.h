// Keeps what piles up in the state folder within the config's limits. Builds and their logs have
// theirs applied as they are made.
#pragma once

#include "harness/config/config.h"

namespace nightjar {

/// The state folder must be locked.
void trimStateFolder(const Config& config, const Path& stateFolder);

} // namespace nightjar
