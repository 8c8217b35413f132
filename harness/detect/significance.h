// Decides from paired samples whether one revision is worse than another. docs/detection.md
// explains the method; this is asked again after every pair, and its risks are set with that in
// mind.
#pragma once

#include <span>

namespace nightjar {

enum class Finding { Worse, NotWorse, Unclear };

struct Question {
  /// The smallest estimate that counts as worse.
  double least = 0;
  /// "Not worse" needs a change of this size ruled out…
  double ruleOut = 0;
  /// …or one of this many standard deviations of a pair, if that is more…
  double ruleOutDeviations = 0;
  /// …at this risk.
  double missRisk = 0.01;
  /// The samples are 0 or 1.
  bool binary = false;
};

struct Judgement {
  Finding finding = Finding::Unclear;
  double estimate = 0;
  /// One less the probability of such samples if nothing had changed.
  double confidence = 0;
};

constexpr double falseAlarmRisk = 0.001;
/// The fewest pairs of noisy samples that can show a change.
constexpr int leastPairs = 6;

/// Each difference is the later revision's sample less the earlier one's, taken side by side.
Judgement judge(std::span<const double> differences, const Question& question);

} // namespace nightjar
