// When a job or machine was retired. Nothing that stores a run knows of this: whoever reads it
// compares it with the time of the last night.
#pragma once

#include "harness/store/source.h"

namespace nightjar {

/// 0 stands for never.
Timestamp readRetirement(Connection& database, Reference source);
void writeRetirement(Connection& database, Reference source, Timestamp time);

} // namespace nightjar
