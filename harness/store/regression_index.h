// Regressions for lists and pages. RegressionStore loads all of one, which for an imported machine
// may be thousands of alerts; here the database ranks them, and only the rows to show are named.
// The nightly's changes and the alerts of imported machines come in one form.
#pragma once

#include "harness/store/regression.h"
#include "harness/store/source.h"

namespace nightjar {

struct ListedChange {
  /// Nothing if the job is not known.
  std::optional<Reference> source;
  /// Or the machine.
  std::string job;
  std::string test;
  std::string metric;
  /// Empty for the nightly's metrics.
  std::string unit;
  double before = 0;
  double after = 0;
  /// Both are empty unless it is a failure.
  std::string statusBefore;
  std::string statusAfter;
  std::string good;
  std::string bad;
  /// 0 if the source has none there.
  Id goodRun = 0;
  Id badRun = 0;
  bool noisy = false;
  std::string detail;

  bool isFailure() const { return !statusAfter.empty(); }
};

struct ListedRegression {
  Id id = 0;
  std::string compiler;
  std::string state;
  std::string verdict;
  bool drift = false;
  bool improvement = false;
  bool acknowledged = false;
  bool bisecting = false;
  Timestamp found = 0;
  /// Empty if there is none.
  std::string culprit;
  std::size_t candidates = 0;
  std::size_t changes = 0;
  std::optional<ListedChange> worst;
  /// The names of its jobs and machines.
  Strings sources;
  /// Whether there is a patch.
  bool hasRevert = false;
  bool verified = false;
  bool recommended = false;
};

/// A change in one series, to mark on its graph.
struct Mark {
  Id regression = 0;
  std::string order;
  /// Not finite for a failure.
  double change = 0;
};

struct OpenCount {
  /// With the provisional ones.
  std::size_t all = 0;
  std::size_t provisional = 0;
};

class RegressionIndex {
public:
  enum class Shelf { Open, Closed, All, Improvements };

  explicit RegressionIndex(Connection& database) : database_(database) {}

  /// The open ones worst first, with the provisional ones after them; others newest first.
  std::vector<Id> ids(Shelf shelf, std::optional<Reference> source = std::nullopt);
  /// Closed by a night of the last week; the last first.
  std::vector<Id> recentlyFixed(std::size_t limit);
  /// By number, candidate, culprit's subject or test; the open ones first.
  std::vector<Id> search(const std::string& text, std::size_t limit);
  /// How many show in each source, by Reference::text().
  std::map<std::string, OpenCount> openBySource();

  /// In the order of `ids`, without those that do not exist.
  std::vector<ListedRegression> list(const std::vector<Id>& ids);
  /// Failures first, then by size.
  std::vector<ListedChange> changes(Id regression, std::size_t offset, std::size_t limit);
  std::vector<Mark> marks(Reference source, const std::string& test, const std::string& metric);

private:
  std::multimap<Id, ListedChange> changesOf(const std::vector<Id>& regressions, std::size_t offset,
                                            std::size_t limit);

  Connection& database_;
};

} // namespace nightjar
