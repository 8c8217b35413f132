// Reading history. A Source is something with a line of runs: an imported machine, or a job of the
// nightly. Graphs, comparisons and change detection read both through this interface.
//
// Reading takes two steps: choose runs, then read any of their series. The cost is in proportion
// to what is asked for, however long the history is.
#pragma once

#include "harness/store/connection.h"
#include "harness/store/submission.h"

#include <memory>

namespace nightjar {

using Id = std::int64_t;

/// Imported machines and the nightly's jobs have separate ids, and so have their runs.
enum class Origin { Imported, Nightly };

/// Names a source or a run: "12" if it is imported, "n12" if it is the nightly's.
struct Reference {
  Origin origin = Origin::Imported;
  Id id = 0;

  std::string text() const;
  static std::optional<Reference> parse(std::string_view text);
};

struct SourceInfo {
  Reference reference;
  /// Of the machine or the job.
  std::string name;
  /// The suite of a machine, or the compiler of a job.
  std::string group;
  /// A machine's keys; a job's target.
  Keys keys;
};

struct RunInfo {
  Id id = 0;
  /// The order, or the revision.
  std::string order;
  /// Equal for the runs of one order.
  Id orderId = 0;
  Timestamp start = 0;
  Timestamp end = 0;
  /// Equal for runs between which the machine's description did not change.
  Id descriptionId = 0;
  /// Changes whenever the run's samples do, which its id need not. With the id, a key for caches.
  std::int64_t version = 0;
  /// Of the nightly's revision.
  std::string subject;
};

/// Every list that is not empty narrows the choice. Unknown names and ids choose nothing.
struct SeriesFilter {
  /// A test is chosen if either list has it. Only imported tests have ids.
  Strings tests;
  std::vector<Id> testIds;
  Strings metrics;
};

struct Series {
  /// The samples of one run, without gaps; there is at least one. They may be NaN or infinite.
  struct Point {
    /// An index into SeriesSet::runs.
    std::uint32_t run = 0;
    /// A stretch of `values`.
    std::uint32_t first = 0;
    std::uint32_t count = 0;
  };

  std::string test;
  /// The same on every machine of a suite; 0 in the nightly's series.
  Id testId = 0;
  /// An index into SeriesSet::metrics. For an imported machine it is LNT's field index.
  std::uint32_t metric = 0;
  /// How the nightly took the samples. Series of different methods are never compared.
  std::string method;
  /// In the order of the runs. A run that lacks the series has no point.
  std::vector<Point> points;
  /// For a metric of the type Hash, indexes into SeriesSet::hashes.
  std::vector<double> values;

  std::span<const double> samples(const Point& point) const {
    return {values.data() + point.first, point.count};
  }
};

struct SeriesSet {
  std::vector<RunInfo> runs;
  /// All that the source has, chosen or not.
  std::vector<MetricSchema> metrics;
  /// Those with at least one point, by test and then by metric. Imported tests are in the order of
  /// their ids, the nightly's in that of their names.
  std::vector<Series> series;
  /// Distinct.
  Strings hashes;
};

class Source {
public:
  virtual ~Source() = default;

  virtual const SourceInfo& info() const = 0;
  virtual const std::vector<MetricSchema>& metrics() const = 0;

  // Runs always come oldest order first, and within an order as they were stored.

  /// All of them, or the last so many.
  virtual std::vector<RunInfo> runs(std::optional<std::size_t> last = std::nullopt) = 0;
  /// Likewise, without those that only a bisection or a comparison made, unless all are such.
  virtual std::vector<RunInfo> nights(std::optional<std::size_t> last) { return runs(last); }
  /// A run with at most so many before and after it; nothing if the source has no such run.
  virtual std::vector<RunInfo> runsAround(Id run, std::size_t before, std::size_t after) = 0;

  /// The series of some of this source's runs.
  virtual SeriesSet read(std::vector<RunInfo> runs, const SeriesFilter& filter = {}) = 0;
};

/// Imported machines by suite and name, then jobs by compiler and name.
std::vector<SourceInfo> listSources(Connection& database);
/// Null if there is none. A Source is for one task: it does not see metrics that are added later.
std::unique_ptr<Source> openSource(Connection& database, Reference source);
std::unique_ptr<Source> openSourceOfRun(Connection& database, Reference run);

/// What the name of one of the nightly's metrics implies.
MetricSchema nightlyMetric(const std::string& name);
/// Whether another machine would have measured the same.
bool isExactNightlyMetric(std::string_view name);

/// What a RunInfo::descriptionId stands for.
Keys readDescription(Connection& database, Reference description);

} // namespace nightjar
