#include "dashboards/views/snapshot.h"

#include <algorithm>
#include <numeric>

namespace nightjar::views {
namespace {

/// Adds to a copy of a catalogue, which others may be reading.
class Registrar {
public:
  explicit Registrar(std::shared_ptr<const Catalogue>& catalogue) : current_(catalogue) {}

  std::uint32_t test(const std::string& name) {
    if (const std::optional<std::uint32_t> known = current_->findTest(name))
      return *known;
    Catalogue& catalogue = edit();
    catalogue.tests.push_back(name);
    catalogue.seriesOfTest.emplace_back();
    return catalogue.testNumbers[name] = static_cast<std::uint32_t>(catalogue.tests.size() - 1);
  }

  std::uint32_t series(std::uint32_t test, const std::string& metric, const std::string& method) {
    if (const std::optional<std::uint32_t> known = current_->findSeries(test, metric, method))
      return *known;
    Catalogue& catalogue = edit();
    if (!contains(catalogue.metrics, metric))
      catalogue.metrics.push_back(metric);
    const auto place = std::ranges::find(catalogue.metrics, metric) - catalogue.metrics.begin();
    catalogue.series.push_back({test, static_cast<std::uint32_t>(place), method});
    return catalogue.seriesOfTest[test].emplace_back(catalogue.series.size() - 1);
  }

private:
  Catalogue& edit() {
    if (!copy_)
      current_ = copy_ = std::make_shared<Catalogue>(*current_);
    return *copy_;
  }

  std::shared_ptr<const Catalogue>& current_;
  std::shared_ptr<Catalogue> copy_;
};

template <typename Item>
Item& slot(std::vector<Item>& items, std::uint32_t index) {
  if (index >= items.size())
    items.resize(index + 1);
  return items[index];
}

} // namespace

std::optional<std::uint32_t> Catalogue::findTest(const std::string& name) const {
  const auto found = testNumbers.find(name);
  return found == testNumbers.end() ? std::nullopt : std::optional(found->second);
}

std::optional<std::uint32_t> Catalogue::findSeries(std::uint32_t test, std::string_view metric,
                                                   std::string_view method) const {
  for (const std::uint32_t number : seriesOfTest[test])
    if (metrics[series[number].metric] == metric && series[number].method == method)
      return number;
  return std::nullopt;
}

Cell cellOf(std::span<const double> samples, std::vector<double>& room) {
  room.clear();
  for (const double sample : samples)
    if (std::isfinite(sample))
      room.push_back(sample);
  if (room.empty())
    return {};
  std::ranges::sort(room);
  Cell cell{.value = std::midpoint(room[(room.size() - 1) / 2], room[room.size() / 2]),
            .samples = static_cast<std::uint32_t>(room.size())};
  if (room.front() == room.back())
    return cell;
  const auto count = static_cast<double>(room.size());
  const double unit = cell.value != 0 ? std::abs(cell.value) : room.back() - room.front();
  double squares = 0;
  for (const double sample : room)
    squares += (sample - cell.value) / unit * (sample - cell.value) / unit;
  cell.error = static_cast<float>(std::min(std::sqrt(squares / (count - 1) / count), 1e6));
  return cell;
}

bool hasFailure(std::span<const double> statuses) {
  return std::ranges::any_of(statuses, [](double status) {
    return status != lnt_status::passed && status != lnt_status::expectedFailure;
  });
}

std::vector<Snapshot> snapshotsOf(const SeriesSet& set,
                                  std::shared_ptr<const Catalogue>& catalogue) {
  std::vector<Snapshot> snapshots(set.runs.size());
  Registrar registrar(catalogue);
  std::vector<double> room;
  const std::string* name = nullptr;
  std::uint32_t test = 0;
  for (const Series& series : set.series) {
    if (name == nullptr || *name != series.test)
      test = registrar.test(series.test);
    name = &series.test;
    const MetricSchema& metric = set.metrics[series.metric];
    const bool isReal = metric.type == MetricType::Real;
    const std::uint32_t number = isReal ? registrar.series(test, metric.name, series.method) : 0;
    for (const Series::Point& point : series.points) {
      Snapshot& snapshot = snapshots[point.run];
      const bool failed = metric.type == MetricType::Status && hasFailure(series.samples(point));
      TestState& state = slot(snapshot.states, test);
      state = std::max(state, failed ? TestState::Failed : TestState::Passed);
      if (isReal)
        slot(snapshot.cells, number) = cellOf(series.samples(point), room);
    }
  }
  for (Snapshot& snapshot : snapshots)
    snapshot.cells.shrink_to_fit();
  return snapshots;
}

} // namespace nightjar::views
