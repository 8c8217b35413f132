// Google Benchmark programs: how to ask one for a single benchmark, and what its answer means.
//
// One benchmark runs in a process of its own, so that it measures the same in a night and in a
// probe, and its crash is its own.
#pragma once

#include "harness/measure/execution.h"

namespace nightjar {

/// The program's arguments with those that its kind needs.
Strings argumentsOf(const Program& program, bool counted);

/// Judges a program that ran to its end in `room`: it must list benchmarks, or report on the one
/// that it was asked for.
void judgeBenchmarks(const Program& program, const Path& room, const std::string& output,
                     Execution& execution);

} // namespace nightjar
