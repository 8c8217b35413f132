// Explanations for people: a few lines inside a regression's report, or all that was found.
#pragma once

#include "harness/store/explanation.h"

namespace nightjar {

/// The field "where" of a report: file, function and pass, one line an explanation. Empty if there
/// is no explanation.
std::string renderExplanationSummary(const Explanations& explanations, bool colour);

/// Every step with its tables, and the start of each diff.
std::string renderExplanations(const Explanations& explanations, bool colour);

} // namespace nightjar
