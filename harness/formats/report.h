// What commands have to show, as plain data. text_report.h and json_report.h render it.
#pragma once

#include "harness/detect/comparison.h"
#include "harness/store/explanation.h"
#include "harness/support/files.h"

namespace nightjar {

struct RegressionReport {
  Regression regression;
  std::optional<Revision> culprit;
  /// Where the revert's patch is; empty if there is none.
  Path patch;
  /// Whether this night is the first to report it.
  bool isNew = false;
};

/// The outcome of `run`, `compare` or `nightly`.
struct Report {
  std::vector<Comparison> comparisons;
  /// One line for each job that had nothing to do.
  Strings idle;
  /// The stored results of those jobs.
  std::vector<Comparison> unchanged;
  std::vector<RegressionReport> regressions;
  /// Tests that could not be downloaded, and why.
  std::map<std::string, std::string> skipped;
  /// Why jobs or steps could not be done. The rest went on.
  Strings errors;
  /// Whether any of those was the machine's fault rather than the input's.
  bool faulted = false;
};

/// A revision, or a range of them, that a bisection holds responsible.
struct Suspect {
  Verdict verdict = Verdict::Inconclusive;
  /// The revisions on both sides of the step, and what was read there.
  std::string good;
  std::string bad;
  double before = 0;
  double after = 0;
  /// The same on the first-parent line; they differ if the step lies in a merged branch.
  std::string lineGood;
  std::string lineBad;
  Strings candidates;
  double confidence = 0;
  bool noisy = false;
  /// The budget ran out, and the search can go on.
  bool unfinished = false;
  std::string note;
  /// Only if they were asked for.
  std::optional<Revert> revert;
  Path patch;
};

struct BisectionReport {
  /// Empty if the ends do not differ.
  std::vector<Suspect> suspects;
  /// The culprits, and the ends of ranges.
  std::map<std::string, Revision> revisions;
  std::string note;
  /// Names the unit of the suspects' values; `status` for pass and fail.
  std::string metric;
  Explanations explanations;
  /// Under which the probes are stored.
  std::vector<std::int64_t> bisections;
  int builds = 0;
  int measurements = 0;

  /// A culprit if any is known, else a range if one is, and so on.
  Verdict verdict() const;
};

} // namespace nightjar
