// One axis for the histories of several sources, on which equal orders meet.
#pragma once

#include "harness/store/submission.h"

namespace nightjar::views {

struct Stop {
  std::string order;
  /// The suite or compiler. Stops of one family sort by their keys, and others by time.
  std::string family;
  std::string key;
  Timestamp time = 0;
};

using Axis = std::vector<Stop>;

/// Each order once. Both keep their own sequence, unless they contradict each other.
Axis mergeAxes(const Axis& first, const Axis& second);

} // namespace nightjar::views
