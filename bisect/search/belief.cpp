#include "bisect/search/belief.h"

#include <algorithm>
#include <cmath>

namespace nightjar {

Belief::Belief(const Positions& tested, const Levels& levels, const Notebook& notebook,
               const Positions& hints) {
  const auto hintsIn = [&](Position good, Position bad) {
    return static_cast<double>(std::distance(hints.upper_bound(good), hints.upper_bound(bad)));
  };
  // The known culprits together are as likely as all other commits.
  const double hintWeight = static_cast<double>(*tested.rbegin() - *tested.begin()) /
                            std::max(1.0, hintsIn(*tested.begin(), *tested.rbegin()));
  constexpr double impossible = -1e6;
  double evidence = 0;
  for (auto good = tested.begin(), bad = std::next(good); bad != tested.end(); good = bad++) {
    if (const auto probe = levels.probes.find(*good); probe != levels.probes.end())
      evidence -= probe->second.evidence;
    const double weight = static_cast<double>(*bad - *good) + hintWeight * hintsIn(*good, *bad);
    gaps_.push_back(
        {*good, *bad,
         evidence + (notebook.areIdentical(*good, *bad) ? impossible : std::log(weight))});
  }
  const double highest = likeliest().probability;
  double sum = 0;
  for (Gap& gap : gaps_)
    sum += gap.probability = std::exp(gap.probability - highest);
  for (Gap& gap : gaps_)
    gap.probability /= sum;
}

const Belief::Gap& Belief::likeliest() const {
  return *std::ranges::max_element(gaps_, {}, &Gap::probability);
}

Position Belief::mostDoubtful() const {
  Position best = gaps_.front().bad;
  double most = -1;
  double isBad = 0;
  for (const Gap& gap : std::span(gaps_).first(gaps_.size() - 1)) {
    isBad += gap.probability;
    if (const double doubt = isBad * (1 - isBad); doubt > most) {
      most = doubt;
      best = gap.bad;
    }
  }
  return best;
}

Belief::Gap Belief::range(double risk) const {
  auto first = gaps_.begin();
  auto last = gaps_.end() - 1;
  for (double below = 0; (below += first->probability) < risk / 2;)
    ++first;
  for (double above = 0; (above += last->probability) < risk / 2;)
    --last;
  return {first->good, last->bad, 1 - risk};
}

} // namespace nightjar
