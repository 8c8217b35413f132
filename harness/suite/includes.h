// The headers and libraries that a program may read, so that editing one counts as a change of the
// program. It reads #include lines without preprocessing, which errs towards too many.
#pragma once

#include "harness/measure/program.h"

#include <set>

namespace nightjar {

/// The sources, all they include, and the libraries in folders that a flag names, as paths from the
/// program's folder. The system's are left out. `moreFlags` come from the job.
std::set<Path> filesRead(const Program& program, const Strings& moreFlags = {});

/// The files and folders that flags tell the compiler to read or search.
Strings pathsNamed(const Strings& flags);
/// The flags, with those paths made absolute from `folder`.
Strings withAbsolutePaths(Strings flags, const Path& folder);

} // namespace nightjar
