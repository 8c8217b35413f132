// The steps of an explanation, and what they hand on to each other. Each step returns its note, or
// throws an Obstacle; evidence that it has added by then stays.
#pragma once

#include "bisect/explain/disassembly.h"
#include "bisect/explain/lab.h"
#include "harness/store/explanation.h"

namespace nightjar::explain {

struct Inquiry {
  Lab& lab;
  /// Its functions go by their symbols until the last step is over.
  Explanation& explanation;
  Disassembler disassembler;
  /// The sources for the later steps to look into, the most telling first.
  Parts suspects;
  /// The part of a cost's growth that the first of them accounts for.
  double share = 1;

  const std::string& source(std::size_t index) const {
    return lab.workshop().program().sources[index];
  }
  /// Throws an Obstacle if there is none.
  std::size_t firstSuspect() const;
};

std::string findFiles(Inquiry& inquiry);
/// `counts` has the compiler's instructions by source, if they are the metric.
std::string findCostlyCompiles(Inquiry& inquiry, const std::map<std::string, BeforeAfter>& counts);

std::string findFunctions(Inquiry& inquiry);
std::string profileCompiler(Inquiry& inquiry);
std::string addDisassembly(Inquiry& inquiry);

std::string findPass(Inquiry& inquiry);
std::string findCrashingFunction(Inquiry& inquiry);
std::string findCrashingPass(Inquiry& inquiry);
std::string timePasses(Inquiry& inquiry);

/// The few functions whose counts grew most, the greatest growth first.
std::vector<ExplainedFunction> rankByInstructions(const std::map<std::string, std::uint64_t>& good,
                                                  const std::map<std::string, std::uint64_t>& bad);
/// The note for `names`, which were found among this many candidates.
std::string describeIsolation(const std::string& names, const Isolation& found,
                              std::size_t candidates);
/// "68%".
std::string percent(double share);
/// The name in the source, for C++.
std::string demangle(const std::string& symbol);

} // namespace nightjar::explain
