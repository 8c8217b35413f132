// What can be said from two stored results alone, for a test that CMake builds and lit runs: we do
// not call its compiler ourselves, so nothing can be mixed.
#pragma once

#include "harness/measure/result.h"
#include "harness/store/explanation.h"

namespace nightjar::explain {

/// Both return the step's note, or throw an Obstacle.
std::string compareRecordedFiles(const Result& good, const Result& bad, Explanation& explanation);
std::string compareRecordedFunctions(const Result& good, const Result& bad,
                                     Explanation& explanation);

} // namespace nightjar::explain
