// When one value counts as worse than another. Higher is always worse here.
#pragma once

#include "harness/config/config.h"
#include "harness/measure/result.h"

namespace nightjar {

struct Scale {
  enum class Kind {
    /// 1 for a failure, 0 for a pass.
    Failure,
    /// Positive amounts, compared by their ratio.
    Ratio,
    /// Any numbers, compared by their difference.
    Difference,
  };
  Kind kind = Kind::Failure;
  /// A change must reach both: a fraction of the old value, and an absolute amount.
  double threshold = 0;
  double floor = 0;

  /// With a `share` below 1, that part of the threshold and floor is enough.
  bool isWorse(double before, double after, double share = 1) const;
  /// The size of a change, in a form that can be averaged: the log of a ratio, or a difference.
  double distance(double before, double after) const;
  /// The smallest distance that counts.
  double leastDistance() const;
};

/// How a metric is judged and measured.
struct MetricRule {
  Scale scale;
  /// Whether one sample says it all.
  bool exact = true;
  /// Whether it belongs to the run of a program, and so needs both runs to have done the same.
  bool ofRun = false;
  Aspects aspects = 0;
  /// Memory and emulated time can be bisected when asked for, but a night only records them.
  bool alarms = true;
};

/// Nothing for a metric that the target does not have.
std::optional<MetricRule> ruleFor(const std::string& metric, const Target& target,
                                  const Thresholds& thresholds);

} // namespace nightjar
