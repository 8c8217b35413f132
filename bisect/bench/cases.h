// The cases that the simulator tries, each on 256 commits, and how its answers are scored.
#pragma once

#include "bisect/bench/world.h"

#include <functional>

namespace nightjar {

constexpr Position simulatedCommits = 256;

struct Case {
  std::string name;
  std::function<MadeUpSeries(std::mt19937_64&)> series;
  double unbuildableShare = 0;
};

const std::vector<Case>& simulatedCases();

struct Score {
  int trials = 0;
  /// Every step for the worse is named, or given as the very range that hides it, and nothing else.
  int right = 0;
  /// A commit is named that made nothing worse.
  int wrong = 0;
  std::vector<double> builds;
  std::vector<double> measurements;
  int mostBuildsBeforeConfirming = 0;
  /// The lowest that was stated for a culprit.
  double confidence = 1;
};

struct Duel {
  Score nightjar;
  /// With as many measurements as Nightjar took in the same trial.
  Score halving;
};

Duel simulate(const Case& tried, int trials, std::uint64_t seed);

/// 20 series, every other one noisy, that 3 culprits changed; half of the commits are outside
/// `paths`. `halving` stands for three runs of `git bisect`, which are given an exact oracle and
/// build neither end.
Duel simulateNight(int trials, std::uint64_t seed);

} // namespace nightjar
