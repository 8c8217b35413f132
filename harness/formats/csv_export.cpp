#include "harness/formats/csv_export.h"

#include "harness/formats/json_text.h"
#include "harness/formats/lnt_schema.h"
#include "harness/formats/timestamp.h"
#include "harness/input/csv.h"

#include <cmath>
#include <utility>

namespace nightjar {
namespace {

constexpr const char* header =
    "suite,machine,revision,run,start,end,test,metric,sample,value,machine_keys,run_keys,schema\n";

std::string keysCell(const Keys& keys) {
  return keys.empty() ? "" : csvCell(keysAsJson(keys));
}

std::string timeCell(const std::optional<Timestamp>& time) {
  return time ? formatTimestamp(*time) : "";
}

std::string valueCell(const Submission& run, MetricType type, double value) {
  if (type == MetricType::Hash)
    return csvCell(run.hash(value));
  return std::isfinite(value) ? exactNumber(value) : csvCell(exactNumber(value));
}

} // namespace

std::string CsvExport::add(const Submission& run) {
  std::string table = runs_ == 0 ? header : "";
  const std::string lead =
      fmt::format("{},{},{},{},{},{},", csvCell(run.schema.name), csvCell(run.machine),
                  csvCell(run.order), ++runs_, timeCell(run.start), timeCell(run.end));
  const bool described = run.schema == findStockSchema(run.schema.name) ||
                         run.schema == std::exchange(written_[run.schema.name], run.schema);
  std::string tail = fmt::format(",{},{},{}\n", keysCell(run.machineKeys), keysCell(run.runKeys),
                                 described ? "" : csvCell(writeLntSchema(run.schema)));
  const auto addRow = [&](const std::string& series, std::string_view sample,
                          std::string_view value) {
    table.append(lead).append(series).append(",").append(sample).append(",").append(value);
    table += std::exchange(tail, ",,,\n");
  };

  for (const TestSamples& test : samplesByTest(run)) {
    const std::string name = csvCell(test.name);
    for (const Submission::Cell& cell : test.cells) {
      const MetricSchema& metric = run.schema.metrics[cell.metric];
      const std::string series = name + ',' + csvCell(metric.name);
      std::size_t sample = 0;
      for (const double value : run.samples(cell)) {
        ++sample;
        if (!isGap(value))
          addRow(series, std::to_string(sample), valueCell(run, metric.type, value));
      }
    }
    if (test.profile != nullptr)
      addRow(name + ",profile", "1", csvCell(*test.profile));
  }
  if (run.tests.empty())
    addRow(",", "", "");
  return table;
}

std::string CsvExport::finish() const {
  return runs_ == 0 ? header : "";
}

} // namespace nightjar
