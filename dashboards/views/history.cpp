#include "dashboards/views/history.h"

#include "harness/input/place.h"
#include "harness/store/commit_store.h"

#include <algorithm>

namespace nightjar::views {
namespace {

/// What a source is taken to have now: more than the last night, which may not have built.
constexpr std::size_t recentNights = 5;

std::size_t bytesOf(const Snapshot& snapshot) {
  constexpr std::size_t bookkeeping = 300;
  return snapshot.cells.size() * sizeof(Cell) + snapshot.states.size() + bookkeeping;
}

/// A Source does not see the metrics that came after it was opened, and what is read here is kept.
SeriesSet readAnew(Connection& database, Reference reference, const std::vector<RunInfo>& runs) {
  const std::unique_ptr<Source> source = openSource(database, reference);
  if (!source)
    return {.runs = runs};
  SeriesFilter filter;
  for (const MetricSchema& metric : source->metrics())
    if (metric.type != MetricType::Hash)
      filter.metrics.push_back(metric.name);
  return source->read(runs, filter);
}

} // namespace

HistoryCache::Shelf& HistoryCache::shelf(Reference source) {
  const std::scoped_lock lock(mutex_);
  return shelves_[source.text()];
}

std::shared_ptr<const Snapshot> HistoryCache::find(const Key& key) {
  const std::scoped_lock lock(mutex_);
  const auto found = index_.find(key);
  if (found == index_.end())
    return nullptr;
  entries_.splice(entries_.end(), entries_, found->second);
  return found->second->second;
}

void HistoryCache::add(const Key& key, std::shared_ptr<const Snapshot> snapshot) {
  constexpr std::size_t mostBytes = 48'000'000;
  const std::scoped_lock lock(mutex_);
  if (index_.contains(key))
    return;
  bytes_ += bytesOf(*snapshot);
  index_[key] = entries_.insert(entries_.end(), {key, std::move(snapshot)});
  while (bytes_ > mostBytes) {
    bytes_ -= bytesOf(*entries_.front().second);
    index_.erase(entries_.front().first);
    entries_.pop_front();
  }
}

std::int64_t stampOf(std::span<const RunInfo> runs) {
  std::uint64_t stamp = runs.size();
  for (const RunInfo& run : runs)
    for (const std::int64_t part : {run.id, versionOf(run).second})
      stamp = (std::rotl(stamp, 29) ^ static_cast<std::uint64_t>(part)) * 0x9E37'79B9'7F4A'7C15;
  return static_cast<std::int64_t>(stamp);
}

History::History(Connection& database, HistoryCache& cache, std::unique_ptr<Source> source)
    : database_(database), cache_(cache), source_(std::move(source)),
      shelf_(cache.shelf(reference())) {
  for (const MetricSchema& schema : source_->metrics())
    if (schema.type != MetricType::Hash)
      metrics_.push_back(describe(schema, info()));
}

const std::vector<RunInfo>& History::allRuns() {
  if (!runs_)
    runs_ = source_->runs();
  return *runs_;
}

const std::vector<RunInfo>& History::allNights() {
  if (!isNightly())
    return allRuns();
  if (!nights_)
    nights_ = source_->nights(std::nullopt);
  return *nights_;
}

std::pair<std::optional<RunInfo>, std::optional<RunInfo>> History::neighbours(const RunInfo& run) {
  std::vector<RunInfo> near =
      isNightly() ? source_->nights(noiseNights) : source_->runsAround(run.id, 1, 1);
  auto place = std::ranges::find(near, run.id, &RunInfo::id);
  if (isNightly() && (place == near.end() || place == near.begin())) {
    std::vector<Id> wanted = {run.id};
    for (const RunInfo& night : allNights())
      wanted.push_back(night.id);
    std::ranges::sort(wanted);
    near = allRuns();
    std::erase_if(
        near, [&](const RunInfo& other) { return !std::ranges::binary_search(wanted, other.id); });
    place = std::ranges::find(near, run.id, &RunInfo::id);
  }
  if (place == near.end())
    return {};
  return {place == near.begin() ? std::nullopt : std::optional(place[-1]),
          place + 1 == near.end() ? std::nullopt : std::optional(place[1])};
}

void History::addSubjects(std::span<RunInfo> runs) {
  if (isNightly())
    return;
  Strings orders(runs.size());
  std::ranges::transform(runs, orders.begin(), &RunInfo::order);
  auto run = runs.begin();
  for (Commit& commit : CommitStore(database_).describe("", orders))
    run++->subject = std::move(commit.subject);
}

Snapshots History::snapshots(std::span<const RunInfo> runs) {
  constexpr std::size_t batch = 16;
  Snapshots found{.runs = std::vector<std::shared_ptr<const Snapshot>>(runs.size())};
  for (std::size_t next = 0; next < runs.size() || !found.catalogue;) {
    const std::scoped_lock lock(shelf_.reading);
    std::vector<std::size_t> places;
    std::vector<RunInfo> missing;
    for (; next < runs.size() && missing.size() < batch; ++next) {
      found.runs[next] = cache_.find({&shelf_, versionOf(runs[next])});
      if (!found.runs[next]) {
        places.push_back(next);
        missing.push_back(runs[next]);
      }
    }
    if (!missing.empty()) {
      auto place = places.begin();
      for (Snapshot& read :
           snapshotsOf(readAnew(database_, reference(), missing), shelf_.catalogue)) {
        found.runs[*place] = std::make_shared<const Snapshot>(std::move(read));
        cache_.add({&shelf_, versionOf(runs[*place])}, found.runs[*place]);
        ++place;
      }
    }
    found.catalogue = shelf_.catalogue;
  }
  return found;
}

std::shared_ptr<const NoiseTable> History::noise() {
  const std::vector<RunInfo> nights = source_->nights(noiseNights);
  const std::scoped_lock lock(shelf_.estimating);
  if (shelf_.noise && shelf_.noiseStamp == stampOf(nights))
    return shelf_.noise;
  const Snapshots last = snapshots(nights);
  NoiseTable table;
  std::vector<double> values;
  for (std::uint32_t series = 0; series < last.catalogue->series.size(); ++series) {
    values.clear();
    for (const auto& run : last.runs)
      if (const Cell cell = run->soundCell(series, *last.catalogue); cell.exists())
        values.push_back(cell.value);
    table.series.push_back(estimateNoise(values));
  }
  shelf_.noiseStamp = stampOf(nights);
  return shelf_.noise = std::make_shared<const NoiseTable>(std::move(table));
}

const Metric& History::metric(std::string_view name) const {
  Strings known;
  for (const Metric& metric : metrics_) {
    if (metric.name == name)
      return metric;
    known.push_back(metric.name);
  }
  throw InputError("{} has no metric {}{}", info().name, cite(name),
                   suggestion(name.substr(0, limit::name), known, "metrics"));
}

Metrics History::metricsIn(const Snapshots& snapshots) const {
  const Catalogue& catalogue = *snapshots.catalogue;
  std::vector<bool> seen(catalogue.metrics.size());
  for (std::uint32_t series = 0; series < catalogue.series.size(); ++series)
    if (const std::uint32_t metric = catalogue.series[series].metric; !seen[metric])
      seen[metric] = std::ranges::any_of(
          snapshots.runs, [&](const auto& run) { return run->cell(series).exists(); });
  Metrics metrics;
  for (const Metric& metric : metrics_)
    if (const auto known = std::ranges::find(catalogue.metrics, metric.name);
        known != catalogue.metrics.end() && seen[known - catalogue.metrics.begin()])
      metrics.push_back(metric);
  return metrics;
}

const Snapshots& History::recent() {
  if (!recent_)
    recent_ = snapshots(source_->nights(recentNights));
  return *recent_;
}

Strings History::recentTests() {
  const Strings& all = recent().catalogue->tests;
  Strings tests;
  for (std::uint32_t test = 0; test < all.size(); ++test)
    if (std::ranges::any_of(recent().runs,
                            [&](const auto& run) { return run->state(test) != TestState::Absent; }))
      tests.push_back(all[test]);
  std::ranges::sort(tests);
  return tests;
}

Metrics History::recentMetricsOf(const std::string& test) {
  const Catalogue& catalogue = *recent().catalogue;
  Strings names;
  if (const std::optional<std::uint32_t> number = catalogue.findTest(test))
    for (const std::uint32_t series : catalogue.seriesOfTest[*number])
      names.push_back(catalogue.metrics[catalogue.series[series].metric]);
  Metrics own = metrics_;
  std::erase_if(own, [&](const Metric& metric) { return !contains(names, metric.name); });
  return own;
}

} // namespace nightjar::views
