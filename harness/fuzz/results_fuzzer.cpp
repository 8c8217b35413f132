// Any bytes are either refused with an InputError, or read into runs that keep the promises of
// submission.h and come back unchanged from each of the three exports.
#include "harness/formats/csv_export.h"
#include "harness/formats/json_export.h"
#include "harness/formats/lnt_report.h"
#include "harness/formats/results_file.h"
#include "harness/fuzz/require.h"
#include "harness/input/csv.h"

#include <algorithm>

namespace nightjar {
namespace {

void checkLayout(const Submission& run) {
  std::optional<std::pair<std::uint32_t, std::uint32_t>> previous;
  for (const Submission::Cell& cell : run.cells) {
    require(cell.test < run.tests.size() && cell.metric < run.schema.metrics.size(), "indexes");
    require(previous < std::pair(cell.test, cell.metric), "the order of cells");
    require(cell.count > 0 && !isGap(run.samples(cell).back()), "no gap at a cell's end");
    previous = {cell.test, cell.metric};
  }
  require(run.start.has_value() == run.end.has_value(), "both times or none");
}

template <typename Export>
std::string written(const Submission& run) {
  Export writer;
  const std::string text = writer.add(run);
  return text + writer.finish();
}

void checkRoundTrips(const Submission& run) {
  const std::string expected = written<JsonExport>(run);
  require(toUtf8(expected) == expected, "valid text");
  for (const std::string& text : {expected, written<CsvExport>(run), writeLntReport(run)}) {
    try {
      const ResultsFile again = readResults(text, "export", {});
      require(again.runs.size() == 1 && written<JsonExport>(again.runs[0]) == expected,
              "a round trip of " + text);
    } catch (const InputError& error) {
      require(false, fmt::format("reading an export ({}): {}", error.what(), text));
    }
  }
}

} // namespace
} // namespace nightjar

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace nightjar;
  const std::string_view bytes(data, size);
  ReadOptions options;
  if (size % 2 == 1) {
    options.machine = "machine";
    options.revision = "1";
  }
  ResultsFile file;
  try {
    file = readResults(bytes, "input", options);
  } catch (const InputError& error) {
    requireGoodRefusal(error);
  }
  for (const Submission& run : file.runs) {
    checkLayout(run);
    // A few bytes can ask for millions of gaps, and writing those finds nothing new. A revision
    // such as 1E+10 is refused in a table on purpose.
    if (run.values.size() < 10'000 && !isRounded(run.order))
      checkRoundTrips(run);
  }
  return 0;
}
