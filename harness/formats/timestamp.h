// Dates and times in reports.
#pragma once

#include "harness/store/submission.h"

namespace nightjar {

/// ISO 8601, with `T` or a space before the time. Seconds, their fraction, the whole time and the
/// offset may be left out; without an offset it is UTC.
std::optional<Timestamp> parseTimestamp(std::string_view text);
/// "2017-07-18T11:28:23", in UTC, with six more digits if the second is not whole.
std::string formatTimestamp(Timestamp time);

} // namespace nightjar
