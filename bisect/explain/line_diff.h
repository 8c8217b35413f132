// Differences between two lists of lines. git finds them.
#pragma once

#include "harness/support/text.h"

namespace nightjar::explain {

/// Lines [start, end) of the old list, in whose place the new list has its own [start, end).
struct Hunk {
  std::size_t oldStart;
  std::size_t oldEnd;
  std::size_t newStart;
  std::size_t newEnd;
};

std::vector<Hunk> findHunks(const Strings& before, const Strings& after);

/// The hunks of a unified diff, without the names of files. Empty if the lists are equal.
std::string unifiedDiff(const Strings& before, const Strings& after);

} // namespace nightjar::explain
