#include "dashboards/views/heat_map.h"

#include <array>

namespace nightjar::views {
namespace {

std::vector<HeatCell> cellsOf(std::uint32_t test, const Snapshots& read, const NoiseTable& noise,
                              const std::optional<Metric>& metric) {
  const Catalogue& catalogue = *read.catalogue;
  std::vector<HeatCell> cells(read.runs.size());
  for (const std::uint32_t series : catalogue.seriesOfTest[test]) {
    if (!metric || catalogue.metrics[catalogue.series[series].metric] != metric->name)
      continue;
    Reading last;
    for (std::size_t night = 0; night < cells.size(); ++night) {
      const Reading now{read.runs[night]->soundCell(series, catalogue), noise.of(series)};
      if (!now.cell.exists())
        continue;
      const Judgement judgement = judgeChange(last, now, *metric);
      cells[night] = {now.cell.value, judgement.change,
                      !judgement.significant ? Heat::Same
                      : judgement.worse      ? Heat::Worse
                                             : Heat::Better};
      last = now;
    }
  }
  const bool showsStatus = !metric || metric->kind == MetricKind::Status;
  for (std::size_t night = 0; night < cells.size(); ++night) {
    const TestState state = read.runs[night]->state(test);
    if (state == TestState::Failed || (state == TestState::Passed && showsStatus))
      cells[night].heat = state == TestState::Failed ? Heat::Failed : Heat::Same;
  }
  return cells;
}

/// The least comes first.
std::pair<int, double> rankOf(const std::vector<HeatCell>& cells) {
  std::pair<int, double> rank = {cells.back().heat == Heat::Failed ? 0 : 2, 0};
  for (const HeatCell& cell : cells) {
    if (cell.heat == Heat::Failed)
      rank.first = std::min(rank.first, 1);
    if (cell.heat == Heat::Worse || cell.heat == Heat::Better)
      rank.second = std::min(rank.second, -std::abs(cell.change));
  }
  return rank;
}

} // namespace

std::string_view nameOf(Heat heat) {
  constexpr std::array<std::string_view, 5> names = {"same", "worse", "better", "failed",
                                                     "missing"};
  return names.at(static_cast<std::size_t>(heat));
}

HeatMap makeHeatMap(History& history, const std::string& metric, std::size_t nights,
                    const NameFilter& tests) {
  // One more, for the first to be compared with.
  HeatMap map{.nights = history.source().nights(nights + 1)};
  const std::shared_ptr<const NoiseTable> noise = history.noise();
  const Snapshots read = history.snapshots(map.nights);
  const int hidden = map.nights.size() > nights ? 1 : 0;
  map.nights.erase(map.nights.begin(), map.nights.begin() + hidden);
  history.addSubjects(map.nights);
  map.metrics = history.metricsIn(read);
  if (!metric.empty())
    map.metric = history.metric(metric);
  else if (const Metric* main = mainMetric(map.metrics))
    map.metric = *main;

  std::vector<std::pair<std::pair<int, double>, HeatRow>> ranked;
  for (std::uint32_t test = 0; test < read.catalogue->tests.size(); ++test) {
    if (!tests.admits(read.catalogue->tests[test]))
      continue;
    std::vector<HeatCell> cells = cellsOf(test, read, *noise, map.metric);
    cells.erase(cells.begin(), cells.begin() + hidden);
    if (std::ranges::all_of(cells, [](const HeatCell& cell) { return cell.heat == Heat::Missing; }))
      continue;
    const std::pair<int, double> rank = rankOf(cells);
    ranked.emplace_back(rank, HeatRow{read.catalogue->tests[test], std::move(cells)});
  }
  std::ranges::sort(ranked, {},
                    [](const auto& entry) { return std::tie(entry.first, entry.second.test); });
  for (auto& [rank, row] : ranked)
    map.rows.push_back(std::move(row));
  return map;
}

} // namespace nightjar::views
