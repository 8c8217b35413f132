#include "harness/formats/results_file.h"

#include "harness/formats/csv_results.h"
#include "harness/formats/json_export.h"
#include "harness/formats/lnt_report.h"
#include "harness/formats/lnt_schema.h"
#include "harness/formats/submission_builder.h"
#include "harness/formats/tool_results.h"
#include "harness/input/benchmark_results.h"
#include "harness/input/lit_results.h"
#include "harness/input/text_file.h"

#include <algorithm>

namespace nightjar {
namespace {

constexpr const char* knownFormats = "Nightjar reads LNT's reports, text and schemas, the JSON of "
                                     "lit, Google Benchmark and `nightjar export`, and CSV";

void refuseArchives(std::string_view bytes, const Place& place) {
  if (bytes.starts_with("PK\x03\x04") || bytes.starts_with("\xD0\xCF\x11\xE0"))
    place.refuse("is a workbook or an archive; save the sheet as CSV, or unpack it");
  for (const char* magic : {"\x1F\x8B", "\xFD\x37\x7A\x58\x5A", "\x28\xB5\x2F\xFD", "BZh9"})
    if (bytes.starts_with(magic))
      place.refuse("is compressed; unpack it first, or pipe it to `nightjar import -`");
}

Submission readReport(Value root, const ReadOptions& options) {
  if (const std::optional<Value> described = root.find("nightjar_schema")) {
    Submission run =
        readLntReport(root, openSchema(readLntSchema(*described), options, described->place()));
    run.extendsSchema = true;
    return run;
  }
  const std::string suite = options.suite.empty() ? suiteOfLntReport(root) : options.suite;
  return readLntReport(
      root, knownSchema(suite.empty() ? "nts" : suite, options.findSchema, root.place()));
}

void readRoot(Value root, const ReadOptions& options, ResultsFile& file) {
  if (root.is(Value::Kind::List) && !root.items("").empty()) {
    for (const Value item : root.items(""))
      readRoot(item, options, file);
  } else if (isJsonExport(root)) {
    file.format = "Nightjar export";
    file.kind = ResultsFile::Kind::Copy;
    readJsonExport(root, options, file);
  } else if (isLntReport(root)) {
    const std::optional<Value> maker = root.find("generated_by");
    const bool ours = maker && maker->spelling() == "Nightjar";
    file.format = "LNT report";
    file.kind = ours ? ResultsFile::Kind::Copy : ResultsFile::Kind::Report;
    file.add(readReport(root, options));
  } else if (isBenchmarkResults(root)) {
    file.format = "Google Benchmark";
    file.add(submissionOfBenchmarks(root, options));
  } else if (isLitResults(root)) {
    file.format = "lit";
    file.add(submissionOfLit(root, options));
  } else if (isLntSchema(root)) {
    file.format = "LNT schema";
    file.schemas.push_back(readLntSchema(root));
  } else {
    root.place().refuse("holds no results: it has neither \"run\" and \"tests\" nor "
                        "\"benchmarks\". {}",
                        knownFormats);
  }
}

ResultsFile readDocument(const Document& document, const ReadOptions& options) {
  if (document.roots().empty())
    document.place(0).refuse("is empty");
  ResultsFile file;
  for (const Value root : document.roots())
    readRoot(root, options, file);
  return file;
}

bool isYamlSchema(std::string_view text) {
  return text.starts_with("metrics:") || contains(text.substr(0, 1 << 20), "\nmetrics:") ||
         contains(text.substr(0, 1 << 20), "\rmetrics:");
}

ResultsFile readByContent(std::string_view bytes, const std::string& origin,
                          const ReadOptions& options) {
  refuseArchives(bytes, {origin});
  if (bytes.starts_with("bplist"))
    return readDocument(parseBinaryPlist(bytes, origin), options);
  const std::string text = decodeText(bytes, origin, options.encoding);
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  if (first == std::string::npos)
    Place{origin}.refuse("is empty");
  const std::string_view start = std::string_view(text).substr(first);
  if (start.starts_with('{'))
    return readDocument(parseJson(text, origin), options);
  if (start.starts_with("<?") || start.starts_with("<!") || start.starts_with("<plist"))
    return readDocument(parseXmlPlist(text, origin), options);

  // A title above a table may start with anything, a bracket too.
  if (std::optional<ResultsFile> table = readCsvResults(text, origin, options))
    return std::move(*table);
  if (start.starts_with('['))
    return readDocument(parseJson(text, origin), options);
  ResultsFile file;
  if (isYamlSchema(text)) {
    file.format = "LNT schema";
    file.schemas.push_back(readLntSchema(text, origin));
  } else if (isLntText(text)) {
    file.format = "LNT text";
    file.add(submissionOfLntText(text, origin, options));
  } else {
    Place{origin,
          1 + static_cast<std::size_t>(std::count(text.begin(), text.begin() + first, '\n'))}
        .refuse("the format is unknown; the file starts with {}. {} with a header such as "
                "revision,test,metric,value",
                cite(firstLine(start.substr(0, 60))), knownFormats);
  }
  return file;
}

/// `--machine` or `--revision`: it fills in what is missing, and replaces what the file says unless
/// that would make one of several.
void applyOption(std::vector<Submission>& runs, std::string Submission::* field,
                 const std::string& value, std::string_view name, const Place& place) {
  for (const Submission& run : runs) {
    if (value.empty() && (run.*field).empty())
      place.refuse("does not say which {0} it is from; give --{0}", name);
    if (!value.empty() && run.*field != runs[0].*field)
      place.refuse("holds more than one {0} ({1} and {2}), so --{0} cannot apply to it", name,
                   cite(runs[0].*field), cite(run.*field));
  }
  if (!value.empty())
    for (Submission& run : runs)
      run.*field = checkedName(value, fmt::format("--{}", name), place);
}

void applyKeys(Submission& run, const ReadOptions& options) {
  for (const auto& [key, value] : options.machineKeys)
    run.machineKeys[key] = value;
  for (const auto& [key, value] : options.runKeys)
    run.runKeys[key] = value;
  // A report could not give these back as keys.
  run.machineKeys.erase("id");
  run.machineKeys.erase("name");
  for (const std::string& key : reservedRunKeys())
    run.runKeys.erase(key);

  const Strings& fields = run.schema.orderFields;
  if (fields.size() == 1) {
    run.runKeys.erase(fields[0]);
    return;
  }
  const auto hasKey = [&](const std::string& field) { return run.runKeys.contains(field); };
  if (options.revision.empty() && std::ranges::all_of(fields, hasKey))
    return;
  const Strings parts = split(run.order, ',');
  if (parts.size() != fields.size())
    Place{run.origin}.refuse("the suite {} is ordered by {}, so the revision needs {} parts with "
                             "commas between, unlike {}",
                             cite(run.schema.name), join(fields, ", "), fields.size(),
                             cite(run.order));
  Strings trimmed;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    trimmed.push_back(checkedName(trim(parts[i]), fields[i], {run.origin}));
    run.runKeys[fields[i]] = jsonString(trimmed.back());
  }
  run.order = join(trimmed, ", ");
}

} // namespace

void ResultsFile::add(Submission run) {
  // Each run carries its schema, in which a metric counts as ten values.
  values_ += run.values.size() + 10 * run.schema.metrics.size();
  if (runs.size() == limit::runs || values_ > limit::values)
    Place{run.origin}.refuse("holds more than the limit of {} runs or {} values; split it into "
                             "several files",
                             limit::runs, limit::values);
  runs.push_back(std::move(run));
}

ResultsFile readResults(std::string_view bytes, const std::string& origin,
                        const ReadOptions& options) {
  ResultsFile file = readByContent(bytes, origin, options);
  applyOption(file.runs, &Submission::machine, options.machine, "machine", {origin});
  applyOption(file.runs, &Submission::order, options.revision, "revision", {origin});
  for (Submission& run : file.runs)
    applyKeys(run, options);
  return file;
}

MetricSchema guessMetric(const std::string& name, const ReadOptions& options) {
  const auto endsWithWord = [&](const std::string& word) {
    return name == word || name.ends_with('_' + word) || name.ends_with('.' + word);
  };
  return {.name = name,
          .type = endsWithWord("status") ? MetricType::Status
                  : endsWithWord("hash") ? MetricType::Hash
                                         : MetricType::Real,
          .biggerIsBetter = endsWithWord("score") || endsWithWord("per_second") ||
                            endsWithWord("throughput") || contains(options.higherIsBetter, name)};
}

SuiteSchema openSchema(const std::string& fallback, const ReadOptions& options,
                       const Place& place) {
  const std::string name =
      checkedSuiteName(options.suite.empty() ? fallback : options.suite, place);
  return options.findSchema(name).value_or(SuiteSchema{.name = name});
}

SuiteSchema openSchema(SuiteSchema described, const ReadOptions& options, const Place& place) {
  if (!options.suite.empty())
    described.name = checkedSuiteName(options.suite, place);
  return extendedSchema(described, options.findSchema, place);
}

} // namespace nightjar
