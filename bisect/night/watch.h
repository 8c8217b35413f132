// The first part of a night: measure a job's newest revision, compare it with where each test was
// left, and record what got worse as a regression that waits for its bisection. Recording and
// moving on happen in one transaction, so a change is neither lost nor found twice.
#pragma once

#include "harness/formats/report.h"
#include "harness/runner/runner.h"

namespace nightjar {

/// Gives jobs that have had no night a revision to start from: `since` if the user names one (then
/// for every job), else where the compiler's other jobs are, else the last `nightjar run` before
/// the tip.
void chooseStarts(Runner& runner, const std::string& compiler, const std::string& since);

void watchJob(Runner& runner, const Job& job, Report& report);

} // namespace nightjar
