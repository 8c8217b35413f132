#include "harness/formats/tool_results.h"

#include "harness/formats/json_text.h"
#include "harness/formats/lnt_schema.h"
#include "harness/formats/submission_builder.h"
#include "harness/formats/timestamp.h"
#include "harness/input/benchmark_results.h"
#include "harness/input/csv.h"
#include "harness/input/csv_numbers.h"
#include "harness/input/lit_results.h"
#include "harness/support/log.h"

#include <algorithm>
#include <array>

namespace nightjar {
namespace {

SuiteSchema ntsOrChosen(const ReadOptions& options, const Place& place) {
  return knownSchema(options.suite.empty() ? "nts" : options.suite, options.findSchema, place);
}

struct TextLine {
  std::string test;
  std::string metric;
  std::string value;
};

/// LNT allows one dot only, but nothing is lost by taking the last of several.
std::optional<TextLine> splitTextLine(std::string_view line) {
  const Strings words = splitWords(line);
  const std::size_t dot = words.size() == 2 ? words[0].rfind('.') : std::string::npos;
  if (dot == std::string::npos || dot + 1 == words[0].size())
    return std::nullopt;
  return TextLine{words[0].substr(0, dot), words[0].substr(dot + 1), words[1]};
}

void forEachTextLine(std::string_view text, const std::string& origin,
                     const std::function<void(const TextLine&, const Place&)>& visit) {
  for (Place place{origin, 1}; !text.empty(); ++place.line) {
    const std::string_view line = takeLine(text);
    if (const std::optional<TextLine> parts = splitTextLine(line))
      visit(*parts, place);
    else if (!trim(line).empty())
      place.refuse("a line must be \"<test>.<metric> <value>\", unlike {}", cite(line));
  }
}

struct LitMetric {
  const char* litName;
  const char* name;
  const char* testSuffix;
};

constexpr std::array<LitMetric, 8> litMetrics = {{{"compile_time", "compile_time", ""},
                                                  {"exec_time", "execution_time", ""},
                                                  {"score", "score", ""},
                                                  {"mem_bytes", "mem_bytes", ""},
                                                  {"size..text", "code_size", ""},
                                                  {"size.__text", "code_size", ""},
                                                  {"link_time", "compile_time", "-link"},
                                                  {"link_mem_bytes", "mem_bytes", "-link"}}};

std::optional<double> litNumber(const LitResult& result, const char* name, const Place& place) {
  if (const auto found = result.numbers.find(name); found != result.numbers.end())
    return found->second;
  const auto found = result.texts.find(name);
  if (found == result.texts.end())
    return std::nullopt;
  const std::optional<double> number = parseAnyNumber(trim(found->second));
  if (!number)
    place.refuse("{} of {} must be a number, not {}", name, cite(result.name), cite(found->second));
  return number;
}

std::uint32_t timeMetric(SuiteSchema& schema, const char* name, const char* shown,
                         const Place& place) {
  return addMetric(schema,
                   {.name = name, .displayName = shown, .unit = "seconds", .unitAbbreviation = "s"},
                   place);
}

std::uint32_t counterMetric(SuiteSchema& schema, const std::string& counter,
                            const ReadOptions& options, const Place& place) {
  const bool taken =
      isReservedMetricName(counter) || contains({"status", "cpu_time", "real_time"}, counter);
  MetricSchema metric = guessMetric(taken ? "counter." + counter : counter, options);
  metric.type = MetricType::Real;
  return addMetric(schema, metric, place);
}

/// Only the number of processors describes the machine: the clock rate and the load move by
/// themselves.
Submission headOfBenchmarks(Value root) {
  Submission head{.origin = std::string(root.place().origin), .extendsSchema = true};
  const std::optional<Value> context = root.find("context");
  if (!context)
    return head;
  head.runKeys = keysOf(*context, "context");
  if (auto processors = head.runKeys.extract("num_cpus"))
    head.machineKeys.insert(std::move(processors));
  if (const auto host = context->find("host_name"); host && !host->spelling().empty())
    head.machine = checkedName(host->spelling(), "host_name", host->place());
  if (const std::optional<Value> date = context->find("date"))
    setTimes(head, parseTimestamp(date->spelling()), std::nullopt);
  if (head.start)
    head.runKeys.erase("date");
  return head;
}

} // namespace

bool isLntText(std::string_view text) {
  text = text.substr(0, 1 << 16);
  while (!text.empty())
    if (const auto line = splitTextLine(takeLine(text));
        line && !line->test.starts_with('"') &&
        (CsvNumbers::isNumber(line->value) || line->metric.ends_with("hash") ||
         line->metric.ends_with("_time") || line->metric == "profile"))
      return true;
  return false;
}

Submission submissionOfLntText(std::string_view text, const std::string& origin,
                               const ReadOptions& options) {
  const SuiteSchema schema = ntsOrChosen(options, {origin});
  const auto isNumeric = [&](const TextLine& line, const Place& place) {
    return line.metric != "profile" &&
           schema.metrics[knownMetric(schema, line.metric, place)].type != MetricType::Hash;
  };
  CsvNumbers numbers(' ', options.decimalMark);
  forEachTextLine(text, origin, [&](const TextLine& line, const Place& place) {
    if (isNumeric(line, place))
      numbers.observe(line.value, place);
  });
  numbers.settle();

  SubmissionBuilder builder(schema);
  forEachTextLine(text, origin, [&](const TextLine& line, const Place& place) {
    const std::uint32_t test = builder.test(line.test, place);
    if (line.metric == "profile")
      builder.addProfile(test, line.value, place);
    else if (const std::uint32_t metric = *schema.findMetric(line.metric); !isNumeric(line, place))
      builder.addHash({test, metric}, line.value, place);
    else if (const std::optional<double> value = numbers.read(line.value, place))
      builder.addNumber({test, metric}, *value, place);
    else
      builder.addGap({test, metric}, place);
  });
  return builder.finish({.origin = origin});
}

Submission submissionOfLit(Value root, const ReadOptions& options) {
  using Outcome = LitResult::Outcome;
  const std::string origin(root.place().origin);
  const SuiteSchema schema = ntsOrChosen(options, root.place());
  const std::vector<LitResult> results = readLitResults(root);
  // Outside llvm-test-suite, all that lit measures is how long each test took.
  const bool plain = std::ranges::all_of(
      results, [](const LitResult& each) { return each.numbers.empty() && each.texts.empty(); });

  SubmissionBuilder builder(schema);
  for (const LitResult& result : results) {
    const Place place{origin, result.line};
    const auto slot = [&](const char* metric, const char* suffix = "") {
      return SubmissionBuilder::Slot{builder.test(result.name + suffix, place),
                                     knownMetric(schema, metric, place)};
    };
    for (const LitMetric& metric : litMetrics)
      if (const std::optional<double> value = litNumber(result, metric.litName, place))
        builder.addNumber(slot(metric.name, metric.testSuffix), *value, place);
    if (const auto hash = result.texts.find("hash"); hash != result.texts.end())
      builder.addHash(slot("hash"), hash->second, place);
    if (plain && result.outcome == Outcome::Passed && result.elapsed)
      builder.addNumber(slot("execution_time"), *result.elapsed, place);

    if (result.outcome == Outcome::NotBuilt)
      builder.addNumber(slot("compile_status"), lnt_status::failed, place);
    else if (result.outcome == Outcome::TimedOut ||
             (result.outcome == Outcome::Failed && result.code != "XPASS"))
      builder.addNumber(slot("execution_status"), lnt_status::failed, place);
  }
  return builder.finish({.origin = origin});
}

Submission submissionOfBenchmarks(Value root, const ReadOptions& options) {
  const Place file = root.place();
  SuiteSchema schema = openSchema("google_benchmark", options, file);
  const std::uint32_t cpuTime = timeMetric(schema, "cpu_time", "CPU Time", file);
  const std::uint32_t realTime = timeMetric(schema, "real_time", "Real Time", file);
  const std::uint32_t status =
      addMetric(schema, {.name = "status", .type = MetricType::Status}, file);

  SubmissionBuilder builder(schema);
  std::size_t fromAggregates = 0;
  for (const BenchmarkResult& result : readBenchmarkResults(root)) {
    const Place place{file.origin, result.line};
    const std::uint32_t test = builder.test(result.name, place);
    std::uint32_t sample = 0;
    for (const BenchmarkResult::Repetition& repetition : result.repetitions) {
      builder.addNumber({test, cpuTime, sample}, repetition.cpuSeconds, place);
      builder.addNumber({test, realTime, sample}, repetition.realSeconds, place);
      for (const auto& [counter, value] : repetition.counters)
        builder.addNumber({test, counterMetric(schema, counter, options, place), sample}, value,
                          place);
      ++sample;
    }
    if (result.failed) {
      builder.addNumber({test, status, sample}, lnt_status::failed, place);
      log::note("{}: {} failed: {}", place.describe(), cite(result.name), cite(result.message));
    }
    fromAggregates += result.fromAggregate ? 1 : 0;
  }
  if (fromAggregates > 0)
    log::note("{}: only aggregates for {}; taking the median, or else the mean, as the one sample",
              file.origin, plural(fromAggregates, "benchmark"));
  return builder.finish(headOfBenchmarks(root));
}

} // namespace nightjar
