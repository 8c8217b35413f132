// What the search may ask, and what it answers. The search does no I/O and knows revisions only as
// positions on a line, so the simulator in bisect/bench runs the very code that a night runs.
#pragma once

#include "harness/detect/gauge.h"

#include <set>

namespace nightjar {

using Position = std::size_t;
using Positions = std::set<Position>;

/// Thrown by an oracle in place of a reading that the budget does not allow.
struct OutOfBudget {};

class Oracle {
public:
  virtual ~Oracle() = default;
  /// Builds if it must. Nothing if the revision does not build, or fails in another way.
  virtual std::optional<Reading> read(Position position, Gauge::Effort effort) = 0;
  /// The positions that can be read without a build.
  virtual const Positions& built() const = 0;
  /// How many revisions could be built at once right now, and doing so. They are then in built().
  virtual std::size_t vacancies() { return 1; }
  virtual void buildTogether(const Positions& /*positions*/) {}
  /// How many samples could be taken in the time of one build.
  virtual double buildCost() const = 0;
};

/// What is sought: the steps for the worse between position 0 and `last`.
struct Search {
  Position last = 0;
  /// A threshold and floor of 0 ask for steps that are not small beside the whole change.
  Scale scale;
  /// Positions that are to blame for something else. They are tried first.
  Positions hints;
};

struct Step {
  enum class Kind {
    /// `bad` follows `good` directly.
    Single,
    /// Every position between them is untestable.
    Hidden,
    /// The ends differ, but no one revision between them could be shown to.
    Diffuse,
    /// The budget ran out, and this is the range that is left.
    Unfinished,
  };
  Position good = 0;
  Position bad = 0;
  Kind kind = Kind::Single;
  /// Typical values, or shares of failures.
  double before = 0;
  double after = 0;
  /// 0 until it is confirmed.
  double confidence = 0;
};

using Steps = std::vector<Step>;

} // namespace nightjar
