#include "harness/measure/result.h"

#include "harness/support/error.h"

#include <algorithm>
#include <array>

namespace nightjar {
namespace {

constexpr std::array<std::string_view, 12> statusNames = {
    "pass",          "wrong-output",   "wrong-exit",      "crash",
    "timeout",       "memory-limit",   "output-limit",    "runaway-fork",
    "compile-error", "compiler-crash", "compile-timeout", "unbuildable"};
static_assert(statusNames.size() == static_cast<std::size_t>(Status::Unbuildable) + 1);

} // namespace

std::string_view nameOf(Status status) {
  return statusNames.at(static_cast<std::size_t>(status));
}

Status statusNamed(std::string_view name) {
  const auto* const found = std::ranges::find(statusNames, name);
  if (found == statusNames.end())
    throw Fault("the database holds the unknown status \"{}\"", name);
  return static_cast<Status>(found - statusNames.begin());
}

Stage stageOf(Status status) {
  if (status == Status::Pass)
    return Stage::Passed;
  if (status == Status::Unbuildable)
    return Stage::Building;
  return status < Status::CompileError ? Stage::Running : Stage::Compiling;
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values.at(values.size() / 2) + values.at((values.size() - 1) / 2)) / 2;
}

double Samples::median() const {
  return nightjar::median(values);
}

std::string Result::behaviour() const {
  if (status == Status::WrongOutput || status == Status::WrongExit)
    return fmt::format("{} {}", nameOf(status), outputHash);
  return status == Status::Pass ? "pass" : "";
}

const Samples* Result::find(const std::string& metric) const {
  const auto found = metrics.find(metric);
  return found == metrics.end() ? nullptr : &found->second;
}

} // namespace nightjar
