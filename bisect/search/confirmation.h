// The last word on a step: its two sides alone, in clean builds, on samples that had no part in
// finding it. The confidence comes from here, and so holds however the search went wrong.
#pragma once

#include "bisect/search/levels.h"

namespace nightjar {

enum class Repeat {
  Holds,
  /// The same build gave another reading: the oracle is not exact after all.
  Varies,
  /// A clean build gave another reading than the one that the search used.
  BuildsDiffer,
};

/// Reads both sides of an exact step again, `rounds` times, and sets its confidence if they hold.
Repeat confirmExactStep(Oracle& oracle, const Scale& scale, Step& step, int rounds);

struct Wager {
  /// What is expected of the step.
  double size;
  double deviation;
  /// A smaller one does not count.
  double least;
  /// The most that the chance may be of confirming a commit that changed nothing.
  double risk;
};

/// Samples both sides in pairs, in random order, and bets on each difference being positive. If the
/// commit changed nothing, either sign is as likely, whatever the noise and the drift, so the
/// chance of ever multiplying the stake by N is at most 1/N. Fills in the step if it is confirmed.
bool confirmNoisyStep(Notebook& notebook, Step& step, const Wager& wager);

} // namespace nightjar
