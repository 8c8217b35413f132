// The parts of a regression's report that come from history and from triage.
#pragma once

#include "harness/store/regression.h"

namespace nightjar {

/// "on board-1, board-2".
std::string describeMachines(const std::vector<Alert>& alerts);
/// The first row of `renderAlerts`, as a phrase. There must be one.
std::string describeWorstAlert(const std::vector<Alert>& alerts);
/// Between which orders it began, and what to do next.
std::string describeRange(const Regression& regression);
/// A table, worst first; unless `inFull`, only its first rows.
std::string renderAlerts(const Regression& regression, bool inFull, bool colour);
/// One line a decision.
std::string describeTriage(const TriageRecord& record);

} // namespace nightjar
