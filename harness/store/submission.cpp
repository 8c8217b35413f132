#include "harness/store/submission.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace nightjar {
namespace {

constexpr std::array<std::string_view, 3> typeNames = {"Real", "Status", "Hash"};

MetricSchema real(const char* name, const char* shown, const char* unit, const char* brief = "") {
  return {.name = name, .displayName = shown, .unit = unit, .unitAbbreviation = brief};
}

MetricSchema status(const char* name) {
  return {.name = name, .type = MetricType::Status};
}

SuiteSchema ntsSchema() {
  MetricSchema executionTime = real("execution_time", "Execution Time", "seconds", "s");
  executionTime.ignoreSameHash = true;
  MetricSchema score = real("score", "Score", "");
  score.biggerIsBetter = true;
  score.ignoreSameHash = true;
  return {.name = "nts",
          .metrics = {real("compile_time", "Compile Time", "seconds", "s"),
                      status("compile_status"),
                      executionTime,
                      status("execution_status"),
                      score,
                      real("mem_bytes", "Memory Usage", "bytes", "b"),
                      {.name = "hash", .type = MetricType::Hash},
                      status("hash_status"),
                      real("code_size", "Code Size", "bytes", "b")},
          .machineFields = {"hardware", "os"}};
}

SuiteSchema compileSchema() {
  return {.name = "compile",
          .metrics = {real("user_time", "User Time", "seconds"), status("user_status"),
                      real("sys_time", "System Time", "seconds"), status("sys_status"),
                      real("wall_time", "Wall Time", "seconds"), status("wall_status"),
                      real("size_bytes", "Executable Size", "bytes"), status("size_status"),
                      real("mem_bytes", "Memory Usage", "bytes"), status("mem_status")},
          .machineFields = {"hardware", "os_version"}};
}

} // namespace

std::string_view nameOf(MetricType type) {
  return typeNames.at(static_cast<std::size_t>(type));
}

std::optional<MetricType> metricTypeNamed(std::string_view name) {
  const auto* const found = std::ranges::find(typeNames, name);
  if (found == typeNames.end())
    return std::nullopt;
  return static_cast<MetricType>(found - typeNames.begin());
}

std::optional<std::uint32_t> SuiteSchema::findMetric(std::string_view metric) const {
  const auto found = std::ranges::find(metrics, metric, &MetricSchema::name);
  if (found == metrics.end())
    return std::nullopt;
  return static_cast<std::uint32_t>(found - metrics.begin());
}

const std::vector<SuiteSchema>& stockSchemas() {
  static const std::vector<SuiteSchema> schemas = {ntsSchema(), compileSchema()};
  return schemas;
}

std::optional<SuiteSchema> findStockSchema(const std::string& suite) {
  const auto found = std::ranges::find(stockSchemas(), suite, &SuiteSchema::name);
  if (found == stockSchemas().end())
    return std::nullopt;
  return *found;
}

std::string jsonString(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\')
      quoted += {'\\', c};
    else if (c == '\n')
      quoted += "\\n";
    else if (static_cast<unsigned char>(c) < 0x20 || c == 0x7F)
      quoted += fmt::format("\\u{:04x}", static_cast<int>(c));
    else
      quoted += c;
  }
  return quoted + '"';
}

std::string keysAsJson(const Keys& keys) {
  Strings members;
  for (const auto& [name, value] : keys)
    members.push_back(jsonString(name) + ':' + value);
  return '{' + join(members, ",") + '}';
}

std::size_t Submission::valueCount() const {
  return values.size() - std::ranges::count_if(values, isGap);
}

} // namespace nightjar
