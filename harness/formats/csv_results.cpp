#include "harness/formats/csv_results.h"

#include "harness/formats/csv_dates.h"
#include "harness/formats/csv_layout.h"
#include "harness/formats/json_text.h"
#include "harness/formats/lnt_schema.h"
#include "harness/formats/submission_builder.h"
#include "harness/input/csv_numbers.h"
#include "harness/support/files.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace nightjar {
namespace {

using Row = CsvTable::Row;

const std::string& cellAt(const Row& row, CsvLayout::Column column) {
  static const std::string none;
  return column ? row.cells[*column] : none;
}

/// JSON inside a cell, whose faults are reported with the row's line.
Document jsonAt(const Row& row, CsvLayout::Column column) {
  return parseJson(cellAt(row, column), row.place.describe() + ": the JSON in a cell");
}

std::optional<double> statusWord(const std::string& cell) {
  static const std::map<std::string, double> words = {
      {"pass", lnt_status::passed},   {"passed", lnt_status::passed},
      {"ok", lnt_status::passed},     {"fail", lnt_status::failed},
      {"failed", lnt_status::failed}, {"xfail", lnt_status::expectedFailure}};
  const auto found = words.find(lowerCase(cell));
  return found == words.end() ? std::nullopt : std::optional(found->second);
}

/// Goes through the rows once for the suites, once for the metrics and the decimal mark, and once
/// for the values, since each step needs the whole of the one before.
class Reader {
public:
  Reader(const CsvTable& table, const std::string& origin, const ReadOptions& options)
      : table_(table), origin_(origin), options_(options),
        layout_(table,
                [&](const std::string& name) {
                  return guessMetric(name, options).type != MetricType::Real;
                }),
        numbers_(table.separator(), options.decimalMark) {}

  ResultsFile read() {
    findSuites();
    table_.forEachRow([&](const Row& row) { observe(row); });
    numbers_.settle();
    table_.forEachRow([&](const Row& row) { addRow(row); });
    if (runs_.empty() && !layout_.isExport())
      table_.header().refuse("has a header, but no rows");

    ResultsFile file;
    file.format = "CSV";
    file.kind = layout_.isExport() ? ResultsFile::Kind::Copy : ResultsFile::Kind::Part;
    if (layout_.isExport())
      std::ranges::sort(runs_, {}, &Run::rank);
    for (Run& run : runs_)
      file.add(run.builder.finish(std::move(run.head)));
    return file;
  }

private:
  struct Run {
    Submission head;
    SubmissionBuilder builder;
    /// An export's number for it, and where it first appears.
    std::pair<double, std::size_t> rank;
    /// In a wide table, how many rows each test has had.
    std::vector<std::uint32_t> rows;
  };

  const std::string& metricName(const Row& row, std::size_t column) const {
    return layout_.metric ? row.cells[*layout_.metric] : table_.columns()[column];
  }

  /// An export gives a run without results one row with nothing in it.
  bool isPlaceholder(const Row& row) const {
    return layout_.isExport() && cellAt(row, layout_.test).empty() &&
           row.cells[layout_.values[0]].empty();
  }

  void findSuites() {
    const SuiteSchema nts = *options_.findSchema("nts");
    bool allInNts = true;
    table_.forEachRow([&](const Row& row) {
      for (const std::size_t column : layout_.values)
        allInNts = allInNts && nts.findMetric(lowerCase(metricName(row, column)));
      if (cellAt(row, layout_.schema).empty())
        return;
      const SuiteSchema described = readLntSchema(jsonAt(row, layout_.schema).root());
      ReadOptions sofar = options_;
      if (const auto earlier = suites_.find(described.name); earlier != suites_.end())
        sofar.findSchema = [&](const std::string&) { return earlier->second; };
      suites_[described.name] = openSchema(described, sofar, row.place);
    });
    unnamedSuite_ = allInNts ? "nts" : "csv";
  }

  SuiteSchema& suiteOf(const Row& row) {
    const std::string& name = layout_.suite ? cellAt(row, layout_.suite) : unnamedSuite_;
    if (const auto found = suites_.find(name); found != suites_.end())
      return found->second;
    if (suites_.size() == limit::metrics)
      row.place.refuse("names more than the limit of {} suites", limit::metrics);
    return suites_[name] = openSchema(name, options_, row.place);
  }

  /// Case counts only where a suite has both spellings.
  std::uint32_t metricOf(SuiteSchema& schema, const std::string& name, const Place& place) const {
    if (const std::optional<std::uint32_t> exact = schema.findMetric(name))
      return *exact;
    const auto found = std::ranges::find(schema.metrics, lowerCase(name),
                                         [](const MetricSchema& m) { return lowerCase(m.name); });
    if (found != schema.metrics.end())
      return found - schema.metrics.begin();
    MetricSchema metric = guessMetric(lowerCase(name), options_);
    metric.name = name;
    metric.biggerIsBetter = metric.biggerIsBetter || contains(options_.higherIsBetter, name);
    return addMetric(schema, metric, place);
  }

  void observe(const Row& row) {
    dates_.observe(cellAt(row, layout_.start));
    dates_.observe(cellAt(row, layout_.end));
    SuiteSchema& schema = suiteOf(row);
    if (isPlaceholder(row))
      return;
    for (const std::size_t column : layout_.values) {
      const std::string& name = metricName(row, column);
      if (name == "profile")
        continue;
      const std::size_t known = schema.metrics.size();
      const std::uint32_t index = metricOf(schema, name, row.place);
      MetricSchema& metric = schema.metrics[index];
      if (metric.type == MetricType::Hash)
        continue;
      numbers_.observe(row.cells[column], row.place);
      const std::string& unit = cellAt(row, layout_.unit);
      if (unit.empty() || metric.type != MetricType::Real)
        continue;
      if (metric.unit.empty() && (index >= known || !findStockSchema(schema.name)))
        metric.unit = checkedName(unit, "the unit", row.place);
      if (!metric.unit.empty() && lowerCase(unit) != lowerCase(metric.unit) &&
          lowerCase(unit) != lowerCase(metric.unitAbbreviation))
        row.place.refuse("{} is in {} here, but in {} elsewhere; convert it to one unit",
                         cite(metric.name), cite(unit), cite(metric.unit));
    }
  }

  Run& runOf(const Row& row, const SuiteSchema& schema) {
    const std::array<CsvLayout::Column, 4> columns = {layout_.suite, layout_.machine,
                                                      layout_.revision, layout_.run};
    key_.clear();
    for (const CsvLayout::Column column : columns)
      key_.append(cellAt(row, column)).push_back('\0');
    if (const auto found = positions_.find(key_); found != positions_.end())
      return runs_[found->second];
    if (runs_.size() == limit::runs)
      row.place.refuse("holds more than the limit of {} runs", limit::runs);

    Submission head{.origin = origin_, .extendsSchema = true};
    if (layout_.machine)
      head.machine = checkedName(cellAt(row, layout_.machine), "the machine", row.place);
    if (layout_.revision) {
      head.order = checkedName(cellAt(row, layout_.revision), "the revision", row.place);
      if (!layout_.isExport() || isRounded(head.order))
        checkRevision(head.order, row.place);
    }
    positions_.emplace(key_, runs_.size());
    const double number = parseNumber(cellAt(row, layout_.run)).value_or(0);
    return runs_.emplace_back(std::move(head), SubmissionBuilder(schema),
                              std::pair(number, runs_.size()));
  }

  /// A run lasts from the earliest time in its rows to the latest.
  void addRunDetails(const Row& row, Submission& head) const {
    if (const std::optional<Timestamp> start = dates_.read(cellAt(row, layout_.start), row.place)) {
      const Timestamp end = dates_.read(cellAt(row, layout_.end), row.place).value_or(*start);
      setTimes(head, std::min(*start, head.start.value_or(*start)),
               std::max(end, head.end.value_or(end)));
    }
    if (!cellAt(row, layout_.machineKeys).empty())
      head.machineKeys.merge(keysOf(jsonAt(row, layout_.machineKeys).root(), "machine_keys"));
    if (!cellAt(row, layout_.runKeys).empty())
      head.runKeys.merge(keysOf(jsonAt(row, layout_.runKeys).root(), "run_keys"));
  }

  std::uint32_t sampleOf(const Row& row, Run& run, std::uint32_t test) const {
    if (!layout_.metric) {
      run.rows.resize(std::max<std::size_t>(run.rows.size(), test + 1));
      return run.rows[test]++;
    }
    // Other people's sample numbers start at 0 or at 1, or are labels; the order of rows will do.
    if (!layout_.isExport() || !layout_.sample)
      return SubmissionBuilder::Slot::next;
    const std::string& cell = cellAt(row, layout_.sample);
    const double sample = parseNumber(replaceAll(cell, ",", ".")).value_or(0);
    if (sample < 1 || sample > limit::values || sample != std::trunc(sample))
      row.place.refuse("the sample must be a whole number from 1 to {}, not {}", limit::values,
                       cite(cell));
    return static_cast<std::uint32_t>(sample) - 1;
  }

  void addRow(const Row& row) {
    SuiteSchema& schema = suiteOf(row);
    Run& run = runOf(row, schema);
    addRunDetails(row, run.head);
    if (isPlaceholder(row))
      return;
    SubmissionBuilder& builder = run.builder;
    const std::uint32_t test = builder.test(layout_.test ? cellAt(row, layout_.test)
                                                         : toUtf8(Path(origin_).stem().string()),
                                            row.place);
    const std::uint32_t sample = sampleOf(row, run, test);
    for (const std::size_t column : layout_.values) {
      if (++values_ > limit::values)
        row.place.refuse("holds more than the limit of {} values", limit::values);
      const std::string& cell = row.cells[column];
      if (metricName(row, column) == "profile") {
        builder.addProfile(test, cell, row.place);
        continue;
      }
      const SubmissionBuilder::Slot slot{test, metricOf(schema, metricName(row, column), row.place),
                                         sample};
      const MetricType type = schema.metrics[slot.metric].type;
      if (type == MetricType::Hash)
        builder.addHash(slot, cell, row.place);
      else if (const auto word = type == MetricType::Status ? statusWord(cell) : std::nullopt)
        builder.addNumber(slot, *word, row.place);
      else if (const std::optional<double> value = numbers_.read(cell, row.place))
        builder.addNumber(slot, *value, row.place);
      else
        builder.addGap(slot, row.place);
    }
  }

  const CsvTable& table_;
  const std::string& origin_;
  const ReadOptions& options_;
  CsvLayout layout_;
  CsvNumbers numbers_;
  CsvDates dates_;
  std::string unnamedSuite_;
  /// By the name in the file. Builders point into it.
  std::map<std::string, SuiteSchema> suites_;
  std::vector<Run> runs_;
  std::unordered_map<std::string, std::size_t> positions_;
  std::string key_;
  std::size_t values_ = 0;
};

} // namespace

std::optional<ResultsFile> readCsvResults(std::string_view text, const std::string& origin,
                                          const ReadOptions& options) {
  const std::optional<CsvTable> table = openResultsTable(text, origin);
  if (!table)
    return std::nullopt;
  return Reader(*table, origin, options).read();
}

} // namespace nightjar
