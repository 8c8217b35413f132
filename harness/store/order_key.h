// Sort keys for orders: bytes that compare as the orders do.
//
// As in LNT, every run of digits is a number, and the lists of numbers are compared:
// 1 < 1.9 < 1.9.1 < 1.10 < v2. Orders without such a list come after those, by time.
#pragma once

#include "harness/store/submission.h"

namespace nightjar {

/// The key of the order `name`, which sorts by the digits in `numbers`. That is the name itself, or
/// the name with each commit hash replaced by its number in history.
std::string keyByNumbers(std::string_view numbers, std::string_view name);
std::string keyByTime(Timestamp time, std::string_view name);
/// A key by time, moved to just after the key `earlier`; with none, back to where it began.
std::string keyAfter(std::string_view earlier, std::string_view timed, std::string_view name);

/// Seven to 64 hex digits. Digits alone may be a hash or a number.
bool mayBeHash(std::string_view word);
bool isSurelyHash(std::string_view word);

} // namespace nightjar
