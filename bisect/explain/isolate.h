// Which few of many parts (files, functions) carry a change? A pure search over mixes, in which
// some parts come from the bad compiler and the rest from the good one.
//
// A mix can fail for reasons of its own: two compilers need not agree on how a static function is
// called. Nothing makes a mix work by accident, though. So a set counts as the cause if it shows
// the change alone, and if the change is also gone when only that set is good.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

namespace nightjar::explain {

/// Whether an experiment shows the change. Unclear if it went wrong in some other way.
enum class Showing { Absent, Present, Unclear };

constexpr Showing showing(bool present) {
  return present ? Showing::Present : Showing::Absent;
}

/// Indices, in order.
using Parts = std::vector<std::size_t>;

struct Isolation {
  Parts parts;
  /// False if they show the change alone, but too many others do so too.
  bool cures = true;
};

/// Sets that are larger are of no help to anybody, and dear to find.
constexpr std::size_t largestIsolation = 8;

/// `mix` tries the given parts bad and all others good. What is found must hold in `rechecks` more
/// tries. Nothing if no small set is found, or if the two unmixed ends do not differ.
std::optional<Isolation> isolate(std::size_t count, const std::function<Showing(const Parts&)>& mix,
                                 int rechecks = 0);

/// Two numbers between which a change appears, given that it is absent at `low` and present at
/// `high`. They are neighbours, unless what lies between them is unclear.
std::pair<std::size_t, std::size_t> halve(std::size_t low, std::size_t high,
                                          const std::function<Showing(std::size_t)>& showsAt);

} // namespace nightjar::explain
