#include "dashboards/views/metric.h"

#include "dashboards/views/name_filter.h"

#include <algorithm>
#include <array>

namespace nightjar::views {
namespace {

bool mentions(const std::string& name, std::initializer_list<std::string_view> parts) {
  const std::string lower = lowerCase(name);
  return std::ranges::any_of(parts, [&](std::string_view part) { return contains(lower, part); });
}

MetricKind kindOf(const MetricSchema& schema, const SourceInfo& source) {
  if (schema.type != MetricType::Real)
    return schema.type == MetricType::Status ? MetricKind::Status : MetricKind::Other;
  if (mentions(schema.name, {"mem", "rss", "resident", "heap", "iterations"}))
    return MetricKind::Other;
  if (mentions(schema.name, {"size"}))
    return MetricKind::Size;
  if (mentions(schema.name, {"compile", "link", "build"}) ||
      (source.reference.origin == Origin::Imported && source.group == "compile"))
    return MetricKind::Compile;
  if (mentions(schema.name, {"run", "exec", "time", "score", "instructions", "cycles", "second"}))
    return MetricKind::Run;
  return MetricKind::Other;
}

} // namespace

std::string_view nameOf(MetricKind kind) {
  constexpr std::array<std::string_view, 5> names = {"run", "compile", "size", "other", "status"};
  return names.at(static_cast<std::size_t>(kind));
}

std::string shortUnit(const std::string& unit) {
  return unit == "seconds" ? "s" : unit == "bytes" ? "B" : unit;
}

Metric describe(const MetricSchema& schema, const SourceInfo& source) {
  const MetricKind kind = kindOf(schema, source);
  return {schema.name,
          shortUnit(schema.unit),
          schema.biggerIsBetter,
          kind,
          kind == MetricKind::Size || kind == MetricKind::Status ||
              (source.reference.origin == Origin::Nightly && isExactNightlyMetric(schema.name)),
          source.reference.origin == Origin::Nightly};
}

const Metric* mainMetric(const Metrics& metrics, MetricKind kind) {
  const auto rank = [](const Metric& metric) {
    return mentions(metric.name, {"instructions", "text", "code"}) ? 0
           : mentions(metric.name, {"exec", "compile"})            ? 1
           : mentions(metric.name, {"time"})                       ? 2
                                                                   : 3;
  };
  const Metric* best = nullptr;
  for (const Metric& metric : metrics)
    if (metric.kind == kind && (best == nullptr || rank(metric) < rank(*best)))
      best = &metric;
  return best;
}

const Metric* mainMetric(const Metrics& metrics) {
  for (const MetricKind kind :
       {MetricKind::Run, MetricKind::Compile, MetricKind::Size, MetricKind::Other})
    if (const Metric* found = mainMetric(metrics, kind))
      return found;
  return nullptr;
}

} // namespace nightjar::views
