// The probability, over the commits of an interval, of being the step. Commits that no tested
// revision separates are equally likely, so it is kept by gap.
#pragma once

#include "bisect/search/levels.h"

namespace nightjar {

class Belief {
public:
  struct Gap {
    Position good;
    Position bad;
    double probability;
  };

  /// `tested` holds the two ends and the testable revisions between them that have been built.
  Belief(const Positions& tested, const Levels& levels, const Notebook& notebook,
         const Positions& hints);

  const Gap& likeliest() const;
  /// The tested revision whose side is most in doubt, so that a sample of it tells most.
  Position mostDoubtful() const;
  /// The range that holds the step, but for `risk`.
  Gap range(double risk) const;

private:
  std::vector<Gap> gaps_;
};

} // namespace nightjar
