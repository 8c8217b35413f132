#pragma once

#include "harness/config/config.h"
#include "harness/detect/scale.h"
#include "harness/store/regression.h"

namespace nightjar {

/// Whether a metric of two results of one test can be set side by side: the same method, and for a
/// metric of the run, the same work done.
bool areComparable(const Result& before, const Result& after, const std::string& metric);

/// What looks worse in `after`. None of it is confirmed, and `good` and `bad` are left to the
/// caller.
Changes worsenings(const Result& before, const Result& after, const Job& job,
                   const Thresholds& thresholds);

/// Whether going from `with` to `without` takes back most of an exact change.
bool undoesStep(const Change& change, const Scale& scale, double with, double without);

} // namespace nightjar
