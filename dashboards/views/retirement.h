// Retiring a job or machine: it keeps its history and its regressions, but its silence and its last
// failures no longer count. Only a person does this, since a source that fell silent by accident
// must never turn the overview green. Its next night undoes it.
#pragma once

#include "dashboards/views/history.h"

namespace nightjar::views {

/// An InputError if a night is at work on it.
void setRetired(History& history, bool retired);

struct RetirementChoice {
  /// Names, or ids for namesakes.
  Strings names;
  /// Unless it is 0, also all that have had no night for so many days.
  double idleDays = 0;
};

/// All or nothing. Returns those that were chosen.
std::vector<SourceInfo> setRetired(Connection& database, const RetirementChoice& choice,
                                   bool retired);

} // namespace nightjar::views
