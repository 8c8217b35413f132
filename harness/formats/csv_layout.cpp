#include "harness/formats/csv_layout.h"

#include "harness/input/csv_numbers.h"
#include "harness/support/log.h"

#include <algorithm>
#include <set>

namespace nightjar {
namespace {

const Strings& testColumns() {
  static const Strings names = {"test", "test_name", "benchmark", "program", "name"};
  return names;
}

bool hasAny(const Strings& columns, const Strings& names) {
  return std::ranges::find_first_of(columns, names) != columns.end();
}

/// Of the columns that have no other meaning, those that hold numbers.
std::vector<std::size_t> metricColumns(const CsvTable& table, const std::set<std::size_t>& others,
                                       const std::function<bool(const std::string&)>& isMetric) {
  std::set<std::size_t> metrics;
  for (const std::size_t column : others)
    if (isMetric(table.columns()[column]))
      metrics.insert(column);
  table.forEachRow([&](const CsvTable::Row& row) {
    for (const std::size_t column : others)
      if (!metrics.contains(column) && CsvNumbers::isNumber(row.cells[column]))
        metrics.insert(column);
  });
  for (const std::size_t column : metrics)
    table.column({table.columns()[column]});
  return {metrics.begin(), metrics.end()};
}

} // namespace

std::optional<CsvTable> openResultsTable(std::string_view text, std::string_view origin) {
  // A line such as "Revision,1234" above the table must not pass for its header, so the more
  // telling headers are looked for first.
  const auto marks = [](const Strings& columns) {
    return (hasAny(columns, testColumns()) ? 1 : 0) + (hasAny(columns, revisionColumns()) ? 1 : 0) +
           (contains(columns, "value") ? 1 : 0);
  };
  if (auto table = CsvTable::open(text, origin, [&](const Strings& c) { return marks(c) >= 2; }))
    return table;
  return CsvTable::open(text, origin, [&](const Strings& columns) {
    return marks(columns) == 1 && columns.size() >= 2 &&
           std::ranges::none_of(columns, CsvNumbers::isNumber);
  });
}

CsvLayout::CsvLayout(const CsvTable& table,
                     const std::function<bool(const std::string&)>& isTextMetric) {
  if (table.column({"time_unit"}) && table.column({"cpu_time"}))
    table.header().refuse("Google Benchmark's CSV does not tell samples from aggregates; run the "
                          "program with --benchmark_format=json");
  std::set<std::size_t> others;
  for (std::size_t column = 0; column < table.columns().size(); ++column)
    if (!table.columns()[column].empty())
      others.insert(column);
  // Synonyms that lose are set aside too: `commit` beside `revision` is no metric.
  Strings unread;
  const auto take = [&](const Strings& names) {
    const Column chosen = table.column(names);
    for (const std::string& name : names)
      if (const Column column = table.column({name}); column && others.erase(*column) != 0)
        append(unread, column == chosen ? Strings() : Strings{cite(name)});
    return chosen;
  };
  suite = take({"suite"});
  machine = take({"machine", "host", "hostname"});
  revision = take(revisionColumns());
  run = take({"run", "run_id"});
  start = take({"start", "start_time", "date", "timestamp"});
  end = take({"end", "end_time"});
  test = take(testColumns());
  metric = take({"metric"});
  sample = take({"sample", "repetition"});
  unit = take({"unit", "units"});
  machineKeys = take({"machine_keys"});
  runKeys = take({"run_keys"});
  schema = take({"schema"});
  take({"id"});

  if (contains(table.columns(), "value"))
    values = {*take({"value"})};
  else if (metric)
    table.header().refuse("has a column \"metric\", but none named \"value\"");
  else
    values = metricColumns(table, others, isTextMetric);
  if (values.empty())
    table.header().refuse("has no values: no column is named \"value\", and none holds numbers");
  if (!test && !revision)
    table.header().refuse("no column is named \"test\" or \"revision\"");

  for (const std::size_t column : others)
    if (std::ranges::find(values, column) == values.end())
      unread.push_back(cite(table.columns()[column]));
  if (!unread.empty())
    log::note("{}: passing over the column{} {}", table.header().describe(),
              unread.size() == 1 ? "" : "s", join(unread, ", "));
}

} // namespace nightjar
