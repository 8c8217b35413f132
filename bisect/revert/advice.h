// From a revert's findings to what should be done with it. There is no I/O here.
#pragma once

#include "harness/store/revert.h"

namespace nightjar {

struct ClockVerdict {
  RealTime finding = RealTime::NotMeasured;
  /// The times that it rests on.
  std::string evidence;
};

/// It cures something, leaves no change uncured, breaks nothing, and all of it could be checked.
bool isVerified(const std::vector<RevertEffect>& effects);
bool curesFailure(const std::vector<RevertEffect>& effects);

/// Sets `verified`, `realTime`, `recommended` and `reason` from the effects.
void advise(Revert& revert, const ClockVerdict& clock);

/// What in its findings calls for a person, though the revert is recommended; empty if nothing.
std::string whyNotLand(const Revert& revert);

/// `trailer` is a name, which any value matches, or a whole trailer. It counts on any line, since
/// squashing moves trailers into the body.
bool hasTrailer(std::string_view message, std::string_view trailer);

} // namespace nightjar
