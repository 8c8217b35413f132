// Explanations of a regression's changes, at most one for each series.
#pragma once

#include "harness/store/connection.h"
#include "harness/store/explanation.h"

namespace nightjar {

/// Replaces the regression's explanation of the same series.
void saveExplanation(Connection& database, std::int64_t regression, const Explanation& explanation);

/// In the order in which their series were first explained. One whose change has since been
/// narrowed to other revisions, or has left the regression, is left out.
Explanations loadExplanations(Connection& database, std::int64_t regression);

} // namespace nightjar
