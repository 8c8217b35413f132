#include "harness/formats/comparison_table.h"

#include "harness/detect/difference.h"
#include "harness/detect/examine.h"
#include "harness/formats/amounts.h"
#include "harness/formats/table.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace nightjar {
namespace {

bool isExact(const std::string& metric) {
  return !metric.ends_with(".time") && !metric.ends_with(".memory");
}

std::optional<double> ratioOf(const Comparison& comparison, const std::string& test,
                              const std::string& metric) {
  // An interleaved measurement knows better than the two nights' samples.
  for (const Change& change : comparison.changes)
    if (change.test == test && change.metric == metric && change.before > 0)
      return change.after / change.before;
  const auto before = comparison.before.find(test);
  const Result& after = comparison.after.at(test);
  if (before == comparison.before.end() || !areComparable(before->second, after, metric))
    return std::nullopt;
  const double old = before->second.find(metric)->median();
  const double now = after.find(metric)->median();
  return old > 0 && now > 0 ? std::optional(now / old) : std::nullopt;
}

bool isConfirmed(const Comparison& comparison, const std::string& test, const std::string& metric) {
  return std::ranges::any_of(comparison.changes, [&](const Change& change) {
    return change.test == test && change.metric == metric;
  });
}

/// New failures, then old ones, then by the largest change that is more than noise.
Strings orderedTests(const Comparison& comparison, const Strings& metrics) {
  std::vector<std::pair<double, std::string>> weighted;
  for (const auto& [test, result] : comparison.after) {
    double weight = isConfirmed(comparison, test, metric::status) ? 2e9
                    : result.status != Status::Pass               ? 1e9
                                                                  : 0;
    for (const std::string& name : metrics)
      if (isExact(name) || isConfirmed(comparison, test, name))
        weight = std::max(weight, std::abs(std::log(ratioOf(comparison, test, name).value_or(1))));
    weighted.emplace_back(-weight, test);
  }
  std::ranges::sort(weighted);
  Strings tests;
  for (const auto& [weight, test] : weighted)
    tests.push_back(test);
  return tests;
}

Table::Cell statusCell(const Comparison& comparison, const std::string& test) {
  const Status now = comparison.after.at(test).status;
  const auto before = comparison.before.find(test);
  std::string text(nameOf(now));
  if (before != comparison.before.end() && before->second.status != now)
    text = fmt::format("{} -> {}", nameOf(before->second.status), text);
  return {text, now == Status::Pass ? Tone::Plain : Tone::Bad};
}

Table::Cell amountCell(const Comparison& comparison, const std::string& test,
                       const std::string& metric) {
  if (!comparison.earlier) {
    const Samples* samples = comparison.after.at(test).find(metric);
    return {samples == nullptr ? "-" : formatAmount(metric, samples->median())};
  }
  const std::optional<double> ratio = ratioOf(comparison, test, metric);
  if (!ratio)
    return {"-  ", Tone::Faint};
  if (isConfirmed(comparison, test, metric))
    return {formatRatio(*ratio) + " !", Tone::Bad};
  if (!isExact(metric))
    return {fmt::format("~{:+}%  ", std::lround((*ratio - 1) * 100)), Tone::Faint};
  return {formatRatio(*ratio) + "  ", *ratio < 0.995 ? Tone::Good : Tone::Plain};
}

Table::Cell geomeanCell(const Comparison& comparison, const std::string& metric) {
  if (comparison.earlier) {
    const std::optional<double> ratio = geomeanRatio(comparison, metric);
    return {(!ratio            ? "-"
             : isExact(metric) ? formatRatio(*ratio)
                               : fmt::format("~{:+}%", std::lround((*ratio - 1) * 100))) +
                "  ",
            Tone::Strong};
  }
  double logs = 0;
  int count = 0;
  for (const auto& [test, result] : comparison.after) {
    if (const Samples* samples = result.find(metric); samples != nullptr && samples->median() > 0) {
      logs += std::log(samples->median());
      ++count;
    }
  }
  return {count == 0 ? "-" : formatAmount(metric, std::exp(logs / count)), Tone::Strong};
}

bool isEmulated(const Results& results, const std::string& metric) {
  return std::ranges::any_of(results, [&](const auto& entry) {
    return entry.second.find(metric) != nullptr && entry.second.find(metric)->emulated();
  });
}

std::string heading(const Comparison& comparison) {
  const auto name = [](const Revision& revision) {
    return fmt::format("{} ({})", shortId(revision.id), revision.subject);
  };
  return fmt::format("{} on {}: {}{}", comparison.job, comparison.target,
                     comparison.earlier ? name(*comparison.earlier) + " -> " : "",
                     name(comparison.later));
}

} // namespace

Strings metricsOf(const Results& results) {
  Strings metrics = {metric::runInstructions, metric::textSize,    metric::compileInstructions,
                     metric::runTime,         metric::compileTime, metric::runMemory,
                     metric::compileMemory};
  std::set<std::string> present;
  for (const auto& [test, result] : results) {
    for (const auto& [name, samples] : result.metrics) {
      present.insert(name);
      if (!contains(metrics, name))
        metrics.insert(metrics.begin(), name);
    }
  }
  std::erase_if(metrics, [&](const std::string& name) { return !present.contains(name); });
  return metrics;
}

std::optional<double> geomeanRatio(const Comparison& comparison, const std::string& metric) {
  double logs = 0;
  int count = 0;
  for (const auto& [test, result] : comparison.after) {
    if (const std::optional<double> ratio = ratioOf(comparison, test, metric)) {
      logs += std::log(*ratio);
      ++count;
    }
  }
  return count == 0 ? std::nullopt : std::optional(std::exp(logs / count));
}

std::string renderComparison(const Comparison& comparison, bool colour) {
  std::string text = paint(heading(comparison), Tone::Strong, colour) + "\n";
  if (const std::string failure = buildFailure(comparison.after); !failure.empty())
    return text + paint("  The compiler does not build:", Tone::Bad, colour) + "\n" +
           printable(indent(failure, "    ")) + "\n";

  const Strings metrics = metricsOf(comparison.after);
  const std::string gap = comparison.earlier ? "  " : "";
  std::vector<Table::Cell> groups = {{""}, {""}};
  std::vector<Table::Cell> names = {{"test", Tone::Faint}, {"status", Tone::Faint}};
  std::vector<Table::Cell> means = {{"geomean", Tone::Strong}, {""}};
  for (const std::string& name : metrics) {
    const std::size_t dot = name.find('.') + 1;
    const std::string group =
        isEmulated(comparison.after, name) ? "emulated" : name.substr(0, dot - 1);
    groups.push_back({(dot == 0 ? "" : group) + gap, Tone::Faint});
    names.push_back({name.substr(dot) + gap, Tone::Faint});
    means.push_back(geomeanCell(comparison, name));
  }
  Table table(2);
  table.add(groups);
  table.add(names);
  std::string details;
  for (const std::string& test : orderedTests(comparison, metrics)) {
    std::vector<Table::Cell> row = {{test}, statusCell(comparison, test)};
    for (const std::string& name : metrics)
      row.push_back(amountCell(comparison, test, name));
    table.add(row);
    if (const Result& result = comparison.after.at(test); result.status != Status::Pass)
      details += fmt::format("  {}: {}\n", test, trim(indent(result.detail, "    ")));
  }
  if (comparison.after.size() > 1)
    table.add(means);
  text += table.render("  ", colour);
  if (comparison.earlier)
    text += paint("  ! confirmed worse   ~ noisy, not confirmed   = identical   - not comparable",
                  Tone::Faint, colour) +
            "\n";
  for (const std::string& note : comparison.notes)
    details += "  note: " + note + "\n";
  return text + printable(details);
}

} // namespace nightjar
