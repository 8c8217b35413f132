#include "bisect/explain/inquiry.h"

#include "bisect/explain/obstacle.h"

#include <algorithm>
#include <cstdlib>

#include <cxxabi.h>

namespace nightjar::explain {

std::size_t Inquiry::firstSuspect() const {
  if (suspects.empty())
    throw Obstacle("there is no file to look into");
  return suspects.front();
}

std::vector<ExplainedFunction> rankByInstructions(const std::map<std::string, std::uint64_t>& good,
                                                  const std::map<std::string, std::uint64_t>& bad) {
  constexpr std::size_t mostListed = 10;
  std::vector<ExplainedFunction> functions;
  for (const auto& [name, count] : bad)
    if (const std::uint64_t before = good.contains(name) ? good.at(name) : 0; count > before)
      functions.push_back({.name = name, .instructions = {double(before), double(count)}});
  std::ranges::sort(functions, {}, [](const ExplainedFunction& function) {
    return std::pair(-function.instructions.growth(), function.name);
  });
  functions.resize(std::min(functions.size(), mostListed));
  return functions;
}

std::string describeIsolation(const std::string& names, const Isolation& found,
                              std::size_t candidates) {
  const char* them = found.parts.size() == 1 ? "this" : "these";
  if (candidates == 1)
    return names + ": nothing else differs, and the change comes and goes with it";
  return fmt::format("{}, of {} that differ\nthe change shows with only {} bad, {}", names,
                     candidates, them,
                     found.cures ? fmt::format("and is gone with only {} good", them)
                                 : "but many others show it too");
}

std::string percent(double share) {
  return fmt::format("{:.0f}%", share * 100);
}

std::string demangle(const std::string& symbol) {
  // Without this test, a C function named f would be read as the type float.
  if (!symbol.starts_with("_Z"))
    return symbol;
  const std::unique_ptr<char, void (*)(void*)> name(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
  return name ? name.get() : symbol;
}

} // namespace nightjar::explain
