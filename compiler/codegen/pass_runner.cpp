#include "compiler/codegen/pass_runner.h"

#include <algorithm>
#include <cstdio>
#include <ctime>

namespace nj {
namespace {

bool isListed(const std::vector<std::string>& names, std::string_view pass) {
  return std::ranges::any_of(
      names, [&](const std::string& name) { return name == pass || name == "all"; });
}

} // namespace

PassRunner::PassRunner(PassOptions options) : options_(std::move(options)) {}

bool PassRunner::allows(std::string_view pass) {
  if (isListed(options_.disabled, pass))
    return false;
  if (options_.bisectLimit < 0)
    return true;
  // In Clang's words, so that one tool can read both.
  const bool runs = ++bisectCount_ <= options_.bisectLimit;
  std::fprintf(stderr, "BISECT: %srunning pass (%ld) %s on function (%s)\n", runs ? "" : "NOT ",
               bisectCount_, std::string(pass).c_str(), std::string(function_).c_str());
  return runs;
}

bool PassRunner::prints(std::string_view pass) const {
  return isListed(options_.printAfter, pass);
}

double PassRunner::processorSeconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) / 1e9;
}

void PassRunner::addTime(std::string_view pass, double seconds) {
  auto entry = std::ranges::find(seconds_, pass, &decltype(seconds_)::value_type::first);
  if (entry == seconds_.end())
    entry = seconds_.insert(entry, {pass, 0});
  entry->second += seconds;
}

std::string PassRunner::timeReport() const {
  double total = 0;
  for (const auto& [pass, seconds] : seconds_)
    total += seconds;
  std::string report;
  const auto addRow = [&](std::string_view pass, double seconds) {
    char numbers[64];
    std::snprintf(numbers, sizeof numbers, "%10.3f ms %5.1f%%  ", seconds * 1000,
                  total > 0 ? seconds / total * 100 : 0);
    report.append(numbers).append(pass).append("\n");
  };
  for (const auto& [pass, seconds] : seconds_)
    addRow(pass, seconds);
  addRow("total", total);
  return report;
}

} // namespace nj
