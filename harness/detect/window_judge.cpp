#include "harness/detect/window_judge.h"

#include "harness/detect/machine_change.h"
#include "harness/detect/series_judge.h"

#include <algorithm>
#include <cmath>

namespace nightjar {
namespace {

/// One series of the test at hand.
struct Column {
  std::vector<double> values;
  std::vector<std::size_t> runs;
  double spreadSquares = 0;
  std::size_t spreadRuns = 0;

  void add(std::size_t run, double value) {
    runs.push_back(run);
    values.push_back(value);
  }
  std::optional<double> at(std::size_t run) const {
    const auto found = std::ranges::lower_bound(runs, run);
    return found != runs.end() && *found == run ? std::optional(values[found - runs.begin()])
                                                : std::nullopt;
  }
  void clear() {
    values.clear();
    runs.clear();
    spreadSquares = 0;
    spreadRuns = 0;
  }
};

void normalise(std::vector<Sighting::Place>& places) {
  double total = 0;
  for (const Sighting::Place& place : places)
    total += place.weight;
  for (Sighting::Place& place : places)
    place.weight /= total;
}

/// A weak step could lie a run or two to either side, but one commit tends to move many series. So
/// each place is weighed by how many others are likely to have stepped there.
void settlePlaces(std::vector<Sighting>& sightings, std::size_t runs) {
  constexpr int rounds = 3;
  constexpr double alone = 0.02;
  constexpr double plausible = 0.02;
  std::vector<double> support(runs);
  std::vector<std::pair<Sighting*, std::vector<Sighting::Place>>> unsure;
  for (Sighting& sighting : sightings) {
    if (sighting.kind == AlertKind::Drift || !sighting.news)
      continue;
    for (const Sighting::Place& place : sighting.places)
      support[place.bad] += place.weight;
    if (sighting.places.size() > 1)
      unsure.emplace_back(&sighting, sighting.places);
  }
  for (int round = 0; round < rounds; ++round) {
    for (auto& [sighting, own] : unsure) {
      for (std::size_t i = 0; i < own.size(); ++i) {
        Sighting::Place& place = sighting->places[i];
        support[place.bad] -= place.weight;
        place.weight = own[i].weight * (alone + std::pow(support[place.bad], 2));
      }
      normalise(sighting->places);
      for (const Sighting::Place& place : sighting->places)
        support[place.bad] += place.weight;
    }
  }
  for (Sighting& sighting : sightings) {
    const auto supportOf = [&](const Sighting::Place& place) { return support[place.bad]; };
    if (const auto stair = std::ranges::max_element(sighting.stairs, {}, supportOf);
        stair != sighting.stairs.end() && supportOf(*stair) > 1.5) {
      sighting.kind = AlertKind::Step;
      sighting.places = {*stair};
    }
    sighting.place = std::ranges::max(sighting.places, {}, &Sighting::Place::weight);
    std::erase_if(sighting.places, [&](const Sighting::Place& place) {
      return place.weight < plausible * sighting.place.weight;
    });
  }
}

class WindowJudge {
public:
  explicit WindowJudge(const Window& window);
  std::vector<Sighting> run();

private:
  std::optional<std::uint32_t> nextTest() const;
  void gather(std::uint32_t test);
  void judgeTest(std::uint32_t test);
  void judgeStatus(std::uint32_t test, std::uint32_t metric);
  void add(std::uint32_t test, std::uint32_t metric, const Column& column, const Shift& shift);
  bool hasSameHash(const Sighting::Place& place) const;

  const Window& window_;
  Sensitivity sensitivity_;
  /// By metric.
  std::vector<bool> showsFailure_;
  std::vector<bool> shouldBeExact_;
  std::optional<std::uint32_t> hashMetric_;
  MachineChanges machineChanges_;

  /// By run, the cells that have not been gathered.
  std::vector<std::span<const SummaryCell>> rest_;
  /// By metric; only those in `filled_` hold anything.
  std::vector<Column> columns_;
  std::vector<std::uint32_t> filled_;
  /// The runs that have the test, and in which it did not fail.
  std::vector<std::size_t> passed_;
  std::vector<Sighting> sightings_;
};

WindowJudge::WindowJudge(const Window& window)
    : window_(window), machineChanges_(window), columns_(window.metrics.size()) {
  std::size_t series = 0;
  for (const auto& summary : window.summaries) {
    rest_.emplace_back(*summary);
    series = std::max(series, summary->size());
  }
  sensitivity_ = Sensitivity::among(series);
  for (const MetricSchema& metric : window.metrics) {
    if (metric.type == MetricType::Hash && (!hashMetric_ || metric.name == "hash"))
      hashMetric_ = showsFailure_.size();
    // LNT's hash_status only says whether a hash could be taken.
    showsFailure_.push_back(metric.type == MetricType::Status && metric.name != "hash_status");
    shouldBeExact_.push_back(contains(metric.name, "size") ||
                             contains(metric.name, "instructions"));
  }
}

std::optional<std::uint32_t> WindowJudge::nextTest() const {
  std::optional<std::uint32_t> test;
  for (const std::span<const SummaryCell>& cells : rest_)
    if (!cells.empty() && (!test || cells[0].test < *test))
      test = cells[0].test;
  return test;
}

void WindowJudge::gather(std::uint32_t test) {
  for (const std::uint32_t metric : filled_)
    columns_[metric].clear();
  filled_.clear();
  passed_.clear();
  for (std::size_t run = 0; run < rest_.size(); ++run) {
    std::span<const SummaryCell>& cells = rest_[run];
    std::size_t count = 0;
    bool failed = false;
    for (; count < cells.size() && cells[count].test == test; ++count)
      failed = failed || (showsFailure_[cells[count].metric] && cells[count].value != 0);
    if (count != 0 && !failed)
      passed_.push_back(run);
    for (const SummaryCell& cell : cells.first(count)) {
      // What a failing test costs says nothing.
      if (failed && !showsFailure_[cell.metric])
        continue;
      Column& column = columns_[cell.metric];
      if (column.values.empty())
        filled_.push_back(cell.metric);
      column.add(run, cell.value);
      if (cell.spread != SummaryCell::oneSample) {
        column.spreadSquares += static_cast<double>(cell.spread) * cell.spread;
        ++column.spreadRuns;
      }
    }
    cells = cells.subspan(count);
    // The processor does not follow a hundred streams by itself.
    for (const std::size_t ahead : {8U, 12U})
      if (ahead < cells.size())
        __builtin_prefetch(&cells[ahead]);
  }
  std::ranges::sort(filled_);
}

bool WindowJudge::hasSameHash(const Sighting::Place& place) const {
  if (!hashMetric_)
    return false;
  const std::optional<double> good = columns_[*hashMetric_].at(place.good);
  return good && good == columns_[*hashMetric_].at(place.bad);
}

void WindowJudge::add(std::uint32_t test, std::uint32_t metric, const Column& column,
                      const Shift& shift) {
  constexpr std::size_t longestDoubtfulDrift = 16;
  const MetricSchema& schema = window_.metrics[metric];
  const bool isStatus = schema.type == MetricType::Status;
  Sighting sighting{.test = test,
                    .metric = metric,
                    .kind = isStatus      ? AlertKind::Failure
                            : shift.drift ? AlertKind::Drift
                                          : AlertKind::Step,
                    .worse = (shift.after > shift.before) != (schema.biggerIsBetter && !isStatus),
                    .state = shift.confirmed ? AlertState::Confirmed : AlertState::Provisional,
                    .news = shift.news,
                    .noisy = shift.noisy,
                    .before = shift.before,
                    .after = shift.after};
  if (shift.drift)
    sighting.places.push_back({column.runs[shift.from], column.runs[shift.to]});
  if (shift.drift && shift.noisy && shift.to - shift.from <= longestDoubtfulDrift)
    for (std::size_t index = shift.from; index < shift.to; ++index)
      if (const Sighting::Place stair{column.runs[index], column.runs[index + 1]};
          !(schema.ignoreSameHash && hasSameHash(stair)))
        sighting.stairs.push_back(stair);
  for (const Shift::Place& place : shift.places) {
    // No commit lies between two runs of one order.
    std::size_t good = place.index - 1;
    const auto orderAt = [&](std::size_t index) {
      return window_.runs[column.runs[index]].orderId;
    };
    while (good > 0 && orderAt(good) == orderAt(place.index))
      --good;
    if (orderAt(good) != orderAt(place.index) && (good + 1 == place.index || shift.confirmed))
      sighting.places.push_back(
          {column.runs[good], column.runs[place.index], std::exp(-place.doubt / 2)});
  }
  if (schema.ignoreSameHash && !isStatus)
    std::erase_if(sighting.places,
                  [&](const Sighting::Place& place) { return hasSameHash(place); });
  if (sighting.places.empty()) {
    sighting.news = false;
    sighting.places.push_back({column.runs[shift.from], column.runs[shift.to]});
  }
  normalise(sighting.places);
  sightings_.push_back(std::move(sighting));
}

/// A status that is absent is a pass, unless another one failed and so kept it from being tried.
void WindowJudge::judgeStatus(std::uint32_t test, std::uint32_t metric) {
  const Column& given = columns_[metric];
  Column column;
  for (std::size_t run = 0; run < rest_.size(); ++run) {
    if (given.at(run) == 1)
      column.add(run, 1);
    else if (std::ranges::binary_search(passed_, run))
      column.add(run, 0);
  }
  for (const Shift& shift : judgeFailures(column.values))
    add(test, metric, column, shift);
}

void WindowJudge::judgeTest(std::uint32_t test) {
  gather(test);
  machineChanges_.observeTest(passed_);
  for (const std::uint32_t metric : filled_) {
    const Column& column = columns_[metric];
    if (showsFailure_[metric] && std::ranges::count(column.values, 1) != 0)
      judgeStatus(test, metric);
    if (window_.metrics[metric].type != MetricType::Real)
      continue;
    machineChanges_.observe(metric, column.runs, column.values);
    const double spread =
        SummaryCell::spreadUnit *
        std::sqrt(column.spreadSquares / std::max(1.0, static_cast<double>(column.spreadRuns)));
    for (const Shift& shift : judgeSeries(
             {column.values, spread, column.spreadRuns, shouldBeExact_[metric]}, sensitivity_))
      add(test, metric, column, shift);
  }
}

std::vector<Sighting> WindowJudge::run() {
  while (const std::optional<std::uint32_t> test = nextTest())
    judgeTest(*test);
  settlePlaces(sightings_, window_.runs.size());
  machineChanges_.blame(sightings_);
  return std::move(sightings_);
}

} // namespace

std::vector<Sighting> judgeWindow(const Window& window) {
  return WindowJudge(window).run();
}

} // namespace nightjar
