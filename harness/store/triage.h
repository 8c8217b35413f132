// What people decide about a regression. Every decision is added to its record, with who and when,
// and none is ever removed.
#pragma once

#include "harness/support/text.h"

#include <cstdint>

namespace nightjar {

class Connection;

/// `Absorb` is the other side of a merge.
enum class TriageAction { Acknowledge, Accept, Ignore, Reopen, Merge, Absorb, Link, Unlink };

std::string_view nameOf(TriageAction action);

struct TriageEntry {
  TriageAction action = TriageAction::Acknowledge;
  /// The bug, or the id of the other regression.
  std::string subject;
  std::string note;
  std::string who;
  /// ISO 8601, in UTC.
  std::string when;
};

/// Oldest first.
using TriageRecord = std::vector<TriageEntry>;

TriageRecord loadTriage(Connection& database, std::int64_t regression);
bool isAcknowledged(const TriageRecord& record);
Strings linkedBugs(const TriageRecord& record);

/// Applies a decision to all of `regressions`, or to none: one that does not fit a regression's
/// state is an InputError. Without `who`, it is the user's account name. A merge must wait for a
/// night that is at work on the compiler; unless it `mayWait`, that is an InputError too.
void triage(Connection& database, const std::vector<std::int64_t>& regressions,
            TriageEntry decision, bool mayWait = true);

} // namespace nightjar
