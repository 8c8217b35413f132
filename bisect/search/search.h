// Finds where a line of revisions gets worse. No I/O: it only asks questions about positions.
//
// Each half of an interval is followed if its own ends differ for the worse. So several steps are
// all found, and a step for the better is never named.
#pragma once

#include "harness/detect/significance.h"

#include <cstddef>
#include <vector>

namespace nightjar {

class Probes {
public:
  virtual ~Probes() = default;
  /// False if the revision cannot answer: it does not build, or fails in some other way.
  virtual bool testable(std::size_t position) = 0;
  /// Both are testable, and `earlier` < `later`.
  virtual Finding compare(std::size_t earlier, std::size_t later) = 0;
};

struct Interval {
  enum class Kind {
    /// `bad` follows `good` directly.
    Step,
    /// Every position between them is untestable.
    Hidden,
    /// The ends differ, but neither half does.
    Diffuse,
  };
  std::size_t good;
  std::size_t bad;
  Kind kind;

  bool operator==(const Interval&) const = default;
};

/// Position `last` must be known to be worse than position 0. The result is in order, and not
/// empty.
std::vector<Interval> findSteps(std::size_t last, Probes& probes);

} // namespace nightjar
