// Judges one series by its own recent history, for alerts. Unlike change_points.h it must speak up
// on the first bad run, and it is asked about thousands of series each night, so it works with
// risks of a false alarm. It keeps nothing between calls: what it no longer finds once more runs
// are in is thereby withdrawn. docs/history.md gives the rules.
#pragma once

#include "harness/detect/levels.h"

namespace nightjar {

struct SeriesHistory {
  /// One finite value a run, oldest first.
  Values values;
  /// The relative standard error of a value by the samples within its run, and how many runs had
  /// several samples. It stands in for the noise while the history is short.
  double spread = 0;
  std::size_t spreadRuns = 0;
  /// Its metric is of a kind that repeats exactly. It is still taken as noisy if it proves to be.
  bool shouldBeExact = false;
};

struct Sensitivity {
  double step = leastStep;
  double drift = leastDrift;
  /// Of a false alert in one series on one night.
  double provisionalRisk = 0;
  double confirmedRisk = 0;

  /// Shares out the risk of one night among so many series.
  static Sensitivity among(std::size_t series);
};

struct Shift {
  /// The first point that may be at the new level, and how much worse the fit is with the step
  /// there than at the best place, in variances.
  struct Place {
    std::size_t index = 0;
    double doubt = 0;
  };

  /// The last point at the old level, and the first at the new one.
  std::size_t from = 0;
  std::size_t to = 0;
  double before = 0;
  double after = 0;
  bool drift = false;
  bool noisy = false;
  bool confirmed = false;
  /// False if it is no reason for an alert, as when the series often flips between these levels.
  /// It can still end an earlier alert.
  bool news = true;
  /// Of a step; `to` is among them.
  std::vector<Place> places;
};

std::vector<Shift> judgeSeries(const SeriesHistory& history, const Sensitivity& sensitivity);

/// For a series of 0 for a pass and 1 for a failure. Only new failures are news.
std::vector<Shift> judgeFailures(Values failed);

/// One value for the samples of a run: their mean without outliers, and its relative standard
/// error, which is negative for a single sample. NaN if no sample is finite.
struct RunValue {
  double value = 0;
  double spread = 0;
};
RunValue summarise(Values samples);

} // namespace nightjar
