#include "dashboards/server/run_comparison.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_map>

namespace nightjar::server {
namespace {

/// `finite` is room to work in.
Summary summarise(const std::vector<double>& samples, MetricType type,
                  std::vector<double>& finite) {
  Summary summary{samples.size(), samples.at(0), NAN, NAN};
  if (type == MetricType::Status) {
    const auto failure =
        std::ranges::find_if(samples, [](double status) { return status != lnt_status::passed; });
    summary.value = failure == samples.end() ? lnt_status::passed : *failure;
  } else if (type == MetricType::Real) {
    finite = samples;
    std::erase_if(finite, [](double value) { return !std::isfinite(value); });
    if (finite.empty())
      return {samples.size(), NAN, NAN, NAN};
    std::ranges::sort(finite);
    summary.value = std::midpoint(finite[(finite.size() - 1) / 2], finite[finite.size() / 2]);
    summary.lowest = finite.front();
    summary.highest = finite.back();
  }
  return summary;
}

} // namespace

double ComparedSeries::change() const {
  if (metric->type != MetricType::Real || before.count == 0 || after.count == 0)
    return NAN;
  return after.value == before.value ? 0 : (after.value - before.value) / std::abs(before.value);
}

std::vector<ComparedSeries> compareRuns(const SeriesSet& before, const SeriesSet& after) {
  std::vector<ComparedSeries> rows;
  rows.reserve(after.series.size());
  std::vector<double> room;
  // A test's series lie together, so the first row of each test is enough to find them.
  std::unordered_map<std::string_view, std::size_t> firstRows;
  for (const Series& series : after.series) {
    const MetricSchema& metric = after.metrics[series.metric];
    firstRows.try_emplace(series.test, rows.size());
    rows.push_back(
        {series.test, &metric, series.method, {}, summarise(series.values, metric.type, room)});
  }
  for (const Series& series : before.series) {
    const MetricSchema& metric = before.metrics[series.metric];
    const auto findRow = [&]() -> ComparedSeries& {
      const auto first = firstRows.find(series.test);
      for (std::size_t i = first == firstRows.end() ? rows.size() : first->second;
           i < after.series.size() && rows[i].test == series.test; ++i)
        if (rows[i].metric->name == metric.name && rows[i].metric->type == metric.type &&
            rows[i].method == series.method)
          return rows[i];
      return rows.emplace_back(ComparedSeries{series.test, &metric, series.method});
    };
    findRow().before = summarise(series.values, metric.type, room);
  }
  return rows;
}

} // namespace nightjar::server
