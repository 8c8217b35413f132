// The reader of `nightjar detect`, and that any text comes back from the cell made of it.
#include "harness/fuzz/require.h"
#include "harness/input/csv.h"
#include "harness/input/series_csv.h"

#include <cmath>

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace nightjar;
  const std::string_view bytes(data, size);
  try {
    for (const SeriesRow& row : readSeriesCsv(bytes, "input"))
      require(!row.revision.empty() && std::isfinite(row.value.value_or(0)), "a usable row");
  } catch (const InputError& error) {
    requireGoodRefusal(error);
  }

  const std::string text = "a,b\n1," + csvCell(bytes) + '\n';
  Strings cells;
  CsvTable::open(text, "cell", [](const Strings&) {
    return true;
  })->forEachRow([&](const CsvTable::Row& row) { cells.push_back(row.cells[1]); });
  require(cells == Strings{std::string(bytes)}, "a cell's round trip");
  return 0;
}
