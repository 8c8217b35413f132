// What a night finds: changes, the regressions that group them, and their reverts.
#pragma once

#include "harness/measure/result.h"
#include "harness/store/alert.h"
#include "harness/store/explanation.h"
#include "harness/store/revert.h"
#include "harness/store/triage.h"
#include "harness/support/text.h"

namespace nightjar {

/// The test under which a failure of the compiler's own build is reported.
constexpr const char* buildTest = "(build)";

/// A step for the worse in one series, somewhere between two revisions.
struct Change {
  std::string job;
  std::string target;
  std::string test;
  std::string metric;
  std::string good;
  std::string bad;
  /// For the metric `status`, the share of runs that failed.
  double before = 0;
  double after = 0;
  Status statusBefore = Status::Pass;
  Status statusAfter = Status::Pass;
  /// The Result::behaviour() of the runs that were compared.
  std::string behaviour;
  std::string detail;
  /// Whether one measurement is not enough to tell the two sides apart.
  bool noisy = false;

  bool isFailure() const { return metric == metric::status; }
  bool sameSeries(const Change& other) const {
    return job == other.job && test == other.test && metric == other.metric;
  }
};

using Changes = std::vector<Change>;

enum class Verdict { Pending, Culprit, Range, Inconclusive, NoChange };
/// Only the regressions of imported machines are ever provisional: a night measures again at once.
enum class RegressionState { Open, Fixed, Merged, Withdrawn, Provisional, Accepted, Ignored };

std::string_view nameOf(Verdict verdict);
std::string_view nameOf(RegressionState state);

struct Regression {
  std::int64_t id = 0;
  /// Empty for that of an imported machine, until it is bisected through a job.
  std::string compiler;
  RegressionState state = RegressionState::Open;
  Verdict verdict = Verdict::Pending;
  /// The revisions that could be to blame, oldest first.
  Strings candidates;
  double confidence = 0;
  std::string note;
  /// The newest tip at which it was still there.
  std::string checked;
  /// Whether a night has reported it as new.
  bool announced = false;
  Changes changes;
  std::optional<Revert> revert;
  /// A slow creep over many revisions, of which no single one is to blame.
  bool drift = false;

  // These are loaded with it, but RegressionStore::save leaves them alone.
  Explanations explanations;
  /// What imported machines show of it.
  std::vector<Alert> alerts;
  /// Its alerts are changes for the better.
  bool improvement = false;
  TriageRecord triage;

  bool isStanding() const {
    return state == RegressionState::Open || state == RegressionState::Provisional;
  }
  /// Someone has settled it, and nothing more is to be done about it.
  bool isDecided() const {
    return state == RegressionState::Accepted || state == RegressionState::Ignored;
  }
  /// Empty unless the verdict names one.
  std::string culprit() const { return verdict == Verdict::Culprit ? candidates.at(0) : ""; }
};

} // namespace nightjar
