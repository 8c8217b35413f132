#include "harness/input/series_csv.h"

#include "harness/input/csv.h"
#include "harness/input/csv_numbers.h"
#include "harness/input/text_file.h"

#include <algorithm>
#include <cmath>

namespace nightjar {
namespace {

bool namesRevisions(const std::string& column) {
  return contains(revisionColumns(), column);
}

bool hasBothColumns(const Strings& columns) {
  return std::ranges::any_of(columns, namesRevisions) && contains(columns, "value");
}

/// `revision,seconds`: the only other column must be the value. `Revision,1234` is a title.
bool hasOneOtherColumn(const Strings& columns) {
  return columns.size() == 2 && std::ranges::count_if(columns, namesRevisions) == 1 &&
         std::ranges::none_of(columns, CsvNumbers::isNumber) && !columns[0].empty();
}

/// A table of several tests, metrics or machines would pass for one very jumpy series.
void requireOneSeries(const CsvTable& table) {
  for (const char* name : {"test", "metric", "machine"}) {
    const std::optional<std::size_t> column = table.column({name});
    if (!column)
      continue;
    std::optional<std::string> first;
    table.forEachRow([&](const CsvTable::Row& row) {
      const std::string& cell = row.cells[*column];
      if (first && *first != cell)
        row.place.refuse("the {} changes from {} to {}; a file must hold one series", name,
                         cite(*first), cite(cell));
      first = cell;
    });
  }
}

} // namespace

std::vector<SeriesRow> readSeriesCsv(std::string_view bytes, const std::string& origin,
                                     char decimalMark) {
  const std::string text = decodeText(bytes, origin);
  if (text.find_first_not_of(" \t\r\n") == std::string::npos)
    Place{origin}.refuse("is empty");
  std::optional<CsvTable> table = CsvTable::open(text, origin, hasBothColumns);
  if (!table)
    table = CsvTable::open(text, origin, hasOneOtherColumn);
  if (!table)
    Place{origin, 1}.refuse("no header names the columns \"revision\" and \"value\"; the file "
                            "starts with {}",
                            cite(firstLine(text.substr(0, 200))));
  const std::size_t revision = *table->column(revisionColumns());
  const std::size_t value = table->column({"value"}).value_or(revision == 0 ? 1 : 0);
  requireOneSeries(*table);

  CsvNumbers numbers(table->separator(), decimalMark);
  table->forEachRow(
      [&](const CsvTable::Row& row) { numbers.observe(row.cells[value], row.place); });
  numbers.settle();

  std::vector<SeriesRow> rows;
  table->forEachRow([&](const CsvTable::Row& row) {
    if (rows.size() == limit::values)
      row.place.refuse("holds more than the limit of {} values", limit::values);
    checkRevision(row.cells[revision], row.place);
    std::optional<double> number = numbers.read(row.cells[value], row.place);
    if (number && !std::isfinite(*number))
      number.reset();
    rows.push_back({row.cells[revision], number, row.place.line});
  });
  return rows;
}

} // namespace nightjar
