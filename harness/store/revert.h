// The tested revert of a regression's culprit: what it consists of, what it was measured to do,
// whether we recommend it, and what has been done with it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace nightjar {

/// One finding of a revert's trial.
struct RevertEffect {
  enum class Kind {
    /// These three are about the regression's own changes.
    Cures,
    DoesNotCure,
    Undecided,
    /// A test fails with the revert and not without it.
    Breaks,
    Slows,
    /// A gain beyond the regression's changes.
    Improves,
    /// A job or test that should have been judged and could not be.
    Unchecked,
    /// A program that could not be downloaded.
    LeftOut,
  };
  Kind kind = Kind::Unchecked;
  /// Empty where the finding is about the whole compiler or job.
  std::string job;
  std::string test;
  std::string metric;
  /// For the metric `status`, the share of runs that failed.
  std::optional<double> without;
  std::optional<double> with;
  /// For people: "crash -> pass", "run.instructions 1.2 M -> 1 M (-16.67%)".
  std::string text;
};

/// What the clock says of a slowdown: is the tip slower than the tip with the revert?
enum class RealTime { NotMeasured, Worse, NotWorse, Unclear };

/// A step beyond our own clone. There is at most one of each kind for a culprit.
struct RevertAction {
  enum class Kind { Land, Push, PullRequest };
  /// `Started` is stored before the step is taken, and stays if nightjar is killed during it.
  enum class State { Held, Started, Done, Failed };
  Kind kind = Kind::Push;
  State state = State::Held;
  /// The revert's commit, and the remote's branch that it was sent to.
  std::string commit;
  std::string branch;
  /// Why it was held or failed; for a pull request, the last line that the command printed.
  std::string detail;
  /// Seconds since 1970; set by the store.
  std::int64_t date = 0;
};

struct Revert {
  /// The revision to which it was applied.
  std::string tip;
  /// It cures the regression and makes nothing fail.
  bool verified = false;
  /// What it cures, breaks and slows, or why there is no patch.
  std::string report;
  /// A mail for `git am`; empty if the revert does not apply.
  std::string patch;

  bool recommended = false;
  std::string reason;
  std::vector<RevertEffect> effects;
  RealTime realTime = RealTime::NotMeasured;

  /// The patch as a child of `tip`, on `branch` in our `clone`.
  std::string commit;
  std::string branch;
  std::string clone;
  /// Later commits that are reverted too, oldest first. Without a patch: those found in the way.
  std::vector<std::string> dependents;
  /// Conflicting files outside `paths`, left as the tip has them.
  std::vector<std::string> keptFiles;
  /// Without a patch: the files in conflict.
  std::vector<std::string> conflicts;
  /// Culprits of other failures that had to be reverted too before the cure could be seen.
  std::vector<std::string> measuredWithout;

  /// Loaded with the revert but stored apart, since they outlive it.
  std::vector<RevertAction> actions;
};

std::string_view nameOf(RevertEffect::Kind kind);
std::string_view nameOf(RealTime realTime);
std::string_view nameOf(RevertAction::Kind kind);
std::string_view nameOf(RevertAction::State state);

} // namespace nightjar
