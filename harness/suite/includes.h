// The headers of a suite that a program may read, so that editing one counts as a change of the
// program. It reads #include lines without preprocessing, which errs towards too many.
#pragma once

#include "harness/measure/program.h"

#include <set>

namespace nightjar {

/// The sources and all they include, as paths from the program's folder. System headers are left
/// out.
std::set<Path> filesRead(const Program& program);

} // namespace nightjar
