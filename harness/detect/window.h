// The stretch of an imported machine's runs that is judged after one of them has come or gone.
// Near an end of the window a change has too few runs on one side, so there alerts are left as they
// are, unless that is the end of history too.
#pragma once

#include "harness/detect/run_summaries.h"
#include "harness/store/alert.h"

namespace nightjar {

struct Window {
  /// Runs at either end in which no alert is raised or withdrawn.
  static constexpr std::size_t margin = 32;

  std::vector<MetricSchema> metrics;
  std::vector<RunInfo> runs;
  RunSummaries summaries;
  bool reachesStart = false;
  bool reachesEnd = false;

  /// Whether a change at this index of `runs` is judged here. It may lie outside them.
  bool judges(std::ptrdiff_t run) const {
    constexpr auto reach = static_cast<std::ptrdiff_t>(margin);
    return (reachesStart || run >= reach) && (reachesEnd || run < std::ssize(runs) - reach);
  }
  /// How many of the runs [from, to) have a value of the series.
  std::size_t countValues(Id test, std::uint32_t metric, std::size_t from, std::size_t to) const;
};

/// At least three margins of runs if there are so many, and two on either side of `run`.
Window windowAround(Source& machine, Id run);

/// A shift in one series of a window. Runs are given by their index there.
struct Sighting {
  struct Place {
    std::size_t good = 0;
    std::size_t bad = 0;
    /// How likely it is that the step lies here; they add up to 1.
    double weight = 1;
  };

  Id test = 0;
  std::uint32_t metric = 0;
  AlertKind kind = AlertKind::Step;
  bool worse = true;
  /// Confirmed, provisional, or the machine's.
  AlertState state = AlertState::Provisional;
  /// As in Shift.
  bool news = true;
  bool noisy = false;
  double before = 0;
  double after = 0;
  /// The likeliest place, and all that are plausible, oldest first.
  Place place;
  std::vector<Place> places;
  /// Of a drift so short that noise could have made it out of a step, where that might lie.
  std::vector<Place> stairs;
};

} // namespace nightjar
