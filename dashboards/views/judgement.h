// Whether two values of a series differ by more than its noise. This only decides what a page folds
// away; alerts are raised in harness/detect, which has more to go by.
//
// A page shows a thousand tests, so intervals are at 99.9%: at 95%, fifty rows would stand out on
// every quiet night.
#pragma once

#include "dashboards/views/metric.h"
#include "dashboards/views/snapshot.h"

namespace nightjar::views {

/// How a series moves from night to night when nothing changes.
struct Noise {
  /// The standard deviation of one night, as a fraction of the value.
  float deviation = 0;
  /// How many of them the interval reaches out; 0 if the history is too short to tell.
  float reach = 0;

  bool isKnown() const { return reach > 0; }
};

/// From finite values, oldest first. Steps and spikes among them do not count.
Noise estimateNoise(std::span<const double> values);

struct Reading {
  Cell cell;
  Noise noise;
};

/// NaN stands for what is not known.
struct Judgement {
  /// As a fraction of the value before, with its interval.
  double change = NAN;
  double low = NAN;
  double high = NAN;
  /// The standard deviation of the change.
  double deviation = NAN;
  bool significant = false;
  bool worse = false;
};

Judgement judgeChange(const Reading& before, const Reading& after, const Metric& metric);

/// Student's t at 99.9%, two-sided.
double reachOf(double degrees);

} // namespace nightjar::views
