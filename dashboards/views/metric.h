// What a metric means to a reader. Imported suites name theirs freely, so this goes by the name.
#pragma once

#include "harness/store/source.h"

namespace nightjar::views {

enum class MetricKind { Run, Compile, Size, Other, Status };

std::string_view nameOf(MetricKind kind);

struct Metric {
  std::string name;
  /// "s", "B", "instructions", or what the suite calls it.
  std::string unit;
  bool biggerIsBetter = false;
  MetricKind kind = MetricKind::Other;
  /// The same compiler gives the same value.
  bool exact = false;
  /// Counts beside it show what changed, so a change of unknown noise need not stand out.
  bool hasCounts = false;
};

using Metrics = std::vector<Metric>;

Metric describe(const MetricSchema& schema, const SourceInfo& source);
std::string shortUnit(const std::string& unit);

/// The one that stands for its kind: a count before a time, a time before a score. Null if there is
/// none of the kind.
const Metric* mainMetric(const Metrics& metrics, MetricKind kind);
/// That of run time, or else of the next kind that there is.
const Metric* mainMetric(const Metrics& metrics);

} // namespace nightjar::views
