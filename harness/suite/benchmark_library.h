// Google Benchmark for the built-in foreign targets, for which Debian has no static library.
//
// It is built once from Debian's source package with the target's cross GCC, never with the
// compiler under test, so that it is the same at every revision, as the native one is.
#pragma once

#include "harness/config/target.h"
#include "harness/measure/program.h"

namespace nightjar {

/// Adds the library's folders to a program that links it, unless the target has one installed.
/// Any failure is a Fault.
void provideBenchmarkLibrary(Program& program, const Target& target, const Path& stateFolder);

} // namespace nightjar
