// One source as a request reads it, and what the process remembers between requests.
//
// Which runs there are is always asked of the database. What is remembered is kept under the
// versions of the runs that it came from, so other servers, imports and restores never make it
// stale.
#pragma once

#include "dashboards/views/judgement.h"
#include "harness/store/summary_store.h"

#include <list>
#include <mutex>

namespace nightjar::views {

/// The noise of a series is that of its source's last so many nights.
constexpr std::size_t noiseNights = 40;

/// By series; it may end early.
struct NoiseTable {
  std::vector<Noise> series;

  Noise of(std::uint32_t number) const { return number < series.size() ? series[number] : Noise(); }
};

/// Safe to share between threads.
class HistoryCache {
private:
  friend class History;

  struct Shelf {
    /// Held while runs are read, so that requests for the same ones read them once.
    std::mutex reading;
    std::shared_ptr<const Catalogue> catalogue = std::make_shared<Catalogue>();
    std::mutex estimating;
    std::int64_t noiseStamp = 0;
    std::shared_ptr<const NoiseTable> noise;
  };
  using Key = std::pair<const Shelf*, RunVersion>;
  using Entries = std::list<std::pair<Key, std::shared_ptr<const Snapshot>>>;

  Shelf& shelf(Reference source);
  std::shared_ptr<const Snapshot> find(const Key& key);
  /// Drops those that were used longest ago.
  void add(const Key& key, std::shared_ptr<const Snapshot> snapshot);

  std::mutex mutex_;
  std::map<std::string, Shelf> shelves_;
  Entries entries_;
  std::map<Key, Entries::iterator> index_;
  std::size_t bytes_ = 0;
};

struct Snapshots {
  std::shared_ptr<const Catalogue> catalogue;
  std::vector<std::shared_ptr<const Snapshot>> runs;
};

class History {
public:
  History(Connection& database, HistoryCache& cache, std::unique_ptr<Source> source);

  Connection& database() { return database_; }
  Source& source() { return *source_; }
  const SourceInfo& info() const { return source_->info(); }
  Reference reference() const { return info().reference; }
  bool isNightly() const { return reference().origin == Origin::Nightly; }
  /// That of a job; empty for an imported machine.
  std::string compiler() const { return isNightly() ? info().group : ""; }

  const std::vector<RunInfo>& allRuns();
  const std::vector<RunInfo>& allNights();
  /// The nights on both sides of a run, which need not be one itself.
  std::pair<std::optional<RunInfo>, std::optional<RunInfo>> neighbours(const RunInfo& run);
  /// Gives imported runs the subjects of their commits, where those are known.
  void addSubjects(std::span<RunInfo> runs);

  Snapshots snapshots(std::span<const RunInfo> runs);
  std::shared_ptr<const NoiseTable> noise();

  /// All but hashes.
  const Metrics& metrics() const { return metrics_; }
  /// An InputError if the source has none of that name.
  const Metric& metric(std::string_view name) const;
  /// Those of which any of the snapshots has a value.
  Metrics metricsIn(const Snapshots& snapshots) const;
  /// Of the last nights, sorted.
  Strings recentTests();
  Metrics recentMetrics() { return metricsIn(recent()); }
  Metrics recentMetricsOf(const std::string& test);

private:
  const Snapshots& recent();

  Connection& database_;
  HistoryCache& cache_;
  std::unique_ptr<Source> source_;
  HistoryCache::Shelf& shelf_;
  Metrics metrics_;
  std::optional<std::vector<RunInfo>> runs_;
  std::optional<std::vector<RunInfo>> nights_;
  std::optional<Snapshots> recent_;
};

/// Equal for two lists only if they have the same runs, in the same versions and order.
std::int64_t stampOf(std::span<const RunInfo> runs);

} // namespace nightjar::views
