#include "harness/formats/amounts.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <tuple>

namespace nightjar {
namespace {

std::string scaled(double value, std::string_view unit) {
  const char* prefix = "";
  for (const char* larger : {"k", "M", "G", "T"}) {
    if (std::abs(value) < 9999.5)
      break;
    value /= 1000;
    prefix = larger;
  }
  return trim(fmt::format("{:.4g} {}{}", value, prefix, unit));
}

} // namespace

std::string formatAmount(const std::string& metric, double value) {
  // Benchmarks are timed by the iteration.
  if (metric.ends_with(".time") && value > 0 && value < 1e-3)
    return value < 1e-6 ? fmt::format("{:.3g} ns", value * 1e9)
                        : fmt::format("{:.3g} us", value * 1e6);
  if (metric.ends_with(".time"))
    return value < 1 ? fmt::format("{:.1f} ms", value * 1000) : fmt::format("{:.2f} s", value);
  if (metric.ends_with(".memory") || metric == metric::textSize)
    return scaled(value, "B");
  return contains(metric, ".") ? scaled(value, "") : fmt::format("{:.10g}", value);
}

std::string formatRatio(double ratio) {
  const double percent = (ratio - 1) * 100;
  if (ratio == 1)
    return "=";
  return fmt::format("{:+.{}f}%", percent, std::abs(percent) < 99.995 ? 2 : 0);
}

std::string formatStep(const std::string& metric, double before, double after, bool inFull) {
  const auto amount = [&](double value) {
    return inFull && value == std::floor(value) ? fmt::format("{:.0f}", value)
                                                : formatAmount(metric, value);
  };
  const std::string step = amount(before) + " -> " + amount(after);
  return before > 0 ? fmt::format("{} ({})", step, formatRatio(after / before)) : step;
}

std::string formatChange(const Change& change, bool inFull) {
  if (!change.isFailure())
    return change.metric + " " + formatStep(change.metric, change.before, change.after, inFull);
  const std::string step =
      fmt::format("{} -> {}", nameOf(change.statusBefore), nameOf(change.statusAfter));
  return change.noisy ? fmt::format("{} in {:.0f}% of runs (before: {:.0f}%)", step,
                                    change.after * 100, change.before * 100)
                      : step;
}

Changes bySeverity(Changes changes) {
  std::ranges::sort(changes, {}, [](const Change& change) {
    const double severity =
        change.isFailure() || change.before <= 0 ? HUGE_VAL : change.after / change.before;
    return std::tuple(-severity, change.job, change.test, change.metric);
  });
  return changes;
}

} // namespace nightjar
