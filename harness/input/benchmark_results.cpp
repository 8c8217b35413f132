#include "harness/input/benchmark_results.h"

#include "harness/input/text_file.h"

#include <set>

namespace nightjar {
namespace {

using Repetition = BenchmarkResult::Repetition;

/// One element of `benchmarks`. Counters follow the fixed keys, and may repeat their names.
class Entry {
public:
  explicit Entry(Value entry) : place_(entry.place()) {
    static const std::set<std::string_view> fixedKeys = {
        "name",          "run_name",       "run_type",       "family_index",
        "repetitions",   "threads",        "iterations",     "per_family_instance_index",
        "real_time",     "cpu_time",       "time_unit",      "repetition_index",
        "label",         "aggregate_name", "aggregate_unit", "error_occurred",
        "error_message", "skipped",        "skip_message"};
    for (const auto [key, value] : entry.members("a benchmark")) {
      if (value.is(Value::Kind::Null))
        continue;
      if (fixedKeys.contains(key) && !has(key))
        fixed_.emplace(key, value);
      else if (value.is(Value::Kind::Number))
        counters_[std::string(key)] = value.number(key);
      // Before run_type was written, only these told a complexity fit.
      isFit_ = isFit_ || (!has("cpu_time") && (key == "big_o" || key == "rms"));
    }
  }

  const Place& place() const { return place_; }
  bool has(std::string_view key) const { return fixed_.contains(key); }
  bool flag(std::string_view key) const { return has(key) && get(key).boolean(key); }
  std::string text(std::string_view key) const {
    return has(key) ? std::string(get(key).text(key)) : "";
  }
  bool isFit() const { return isFit_; }

  /// The benchmark's name, and the statistic if this entry is an aggregate.
  std::pair<std::string, std::string> identity() const {
    std::string name(get("name").text("name"));
    const std::string type = text("run_type");
    if (!type.empty() && type != "iteration" && type != "aggregate")
      get("run_type").place().refuse("run_type is {}, not iteration or aggregate", cite(type));
    std::string statistic = text("aggregate_name");
    if (type != "iteration" && statistic.empty())
      for (const std::string known : {"mean", "median", "stddev", "cv"})
        if (name.ends_with('_' + known))
          statistic = known;
    if (type == "aggregate" && statistic.empty())
      return {has("run_name") ? text("run_name") : name, "other"};
    if (!statistic.empty() && name.ends_with('_' + statistic))
      name.resize(name.size() - statistic.size() - 1);
    return {has("run_name") ? text("run_name") : name, statistic};
  }

  Repetition repetition() const {
    static const std::map<std::string, double> unitsPerSecond = {
        {"ns", 1e9}, {"us", 1e6}, {"ms", 1e3}, {"s", 1}};
    const Value unit = get("time_unit");
    const auto found = unitsPerSecond.find(std::string(unit.text("time_unit")));
    if (found == unitsPerSecond.end())
      unit.place().refuse("time_unit is {}, not ns, us, ms or s", unit.describe());
    return {.realSeconds = get("real_time").number("real_time") / found->second,
            .cpuSeconds = get("cpu_time").number("cpu_time") / found->second,
            .iterations = has("iterations") ? get("iterations").number("iterations") : 0,
            .counters = counters_};
  }

private:
  Value get(std::string_view key) const {
    if (!has(key))
      place_.refuse("a benchmark has no {}", cite(key));
    return fixed_.at(key);
  }

  Place place_;
  std::map<std::string_view, Value> fixed_;
  std::map<std::string, double> counters_;
  bool isFit_ = false;
};

} // namespace

bool isBenchmarkResults(Value root) {
  return root.find("benchmarks").has_value();
}

std::vector<BenchmarkResult> readBenchmarkResults(Value root) {
  std::vector<BenchmarkResult> results;
  std::map<std::string, std::size_t> positions;
  std::map<std::size_t, Repetition> centres;
  for (const Value item : root.get("benchmarks", "the file").items("benchmarks")) {
    const Entry entry(item);
    if (entry.isFit())
      continue;
    const auto [name, statistic] = entry.identity();
    const auto [position, isNew] = positions.emplace(name, results.size());
    if (isNew)
      results.push_back({.name = name, .line = entry.place().line});
    BenchmarkResult& result = results[position->second];
    if (entry.flag("error_occurred")) {
      result.failed = true;
      result.message = entry.text("error_message");
    } else if (entry.flag("skipped")) {
      result.skipped = true;
      result.message = result.failed ? result.message : entry.text("skip_message");
    } else if (statistic.empty()) {
      result.repetitions.push_back(entry.repetition());
    } else if (statistic == "median") {
      centres[position->second] = entry.repetition();
    } else if (statistic == "mean") {
      centres.emplace(position->second, entry.repetition());
    }
  }
  for (auto& [position, centre] : centres) {
    BenchmarkResult& result = results[position];
    result.fromAggregate = result.repetitions.empty();
    if (result.fromAggregate)
      result.repetitions.push_back(std::move(centre));
  }
  return results;
}

std::vector<BenchmarkResult> readBenchmarkResults(std::string_view bytes,
                                                  const std::string& origin) {
  return readBenchmarkResults(parseJson(decodeText(bytes, origin), origin).root());
}

} // namespace nightjar
