// bisect-simulator [TRIALS [SEED [CASE]]]: prints how the search and plain halving fare, as a
// Markdown table. CASE is a part of the names of the rows that are wanted.

#include "bisect/bench/cases.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

namespace nightjar {
namespace {

void printRow(const std::string& name, const Duel& duel) {
  const auto share = [&](int count) { return 100.0 * count / duel.nightjar.trials; };
  const Score& ours = duel.nightjar;
  fmt::print("| {} | {:.1f}% | {:.1f}% | {:.0f} ({:.0f}) | {:.0f} | {:.1f}% | {:.1f}% | {:.0f} |\n",
             name, share(ours.right), share(ours.wrong), median(ours.builds),
             std::ranges::max(ours.builds), median(ours.measurements), share(duel.halving.right),
             share(duel.halving.wrong), median(duel.halving.builds));
  std::fflush(stdout);
}

int simulateAll(int trials, std::uint64_t seed, std::string_view wanted) {
  if (trials < 1) {
    fmt::print(stderr, "usage: bisect-simulator [TRIALS [SEED [CASE]]]\n");
    return 2;
  }
  fmt::print(
      "| Case | Right | Wrong culprit | Builds (most) | Measurements | Halving: right | Wrong "
      "| Builds |\n|---|---|---|---|---|---|---|---|\n");
  int mostExactBuilds = 0;
  double confidence = 1;
  for (const Case& tried : simulatedCases()) {
    if (!contains(tried.name, wanted))
      continue;
    const Duel duel = simulate(tried, trials, seed);
    printRow(tried.name, duel);
    confidence = std::min(confidence, duel.nightjar.confidence);
    if (&tried == simulatedCases().data())
      mostExactBuilds = duel.nightjar.mostBuildsBeforeConfirming;
  }
  if (const std::string night = "a night of 20 series"; contains(night, wanted))
    printRow(night, simulateNight(trials, seed));
  if (wanted.empty())
    fmt::print("\nMost builds of the exact oracle before confirming: {}. Lowest confidence stated: "
               "{:.1f}%.\n",
               mostExactBuilds, 100 * confidence);
  return 0;
}

} // namespace
} // namespace nightjar

// NOLINTNEXTLINE(bugprone-exception-escape): a failure may end a benchmark in any way
int main(int argc, char** argv) {
  return nightjar::simulateAll(argc > 1 ? std::atoi(argv[1]) : 1000,
                               argc > 2 ? std::strtoull(argv[2], nullptr, 10) : 1,
                               argc > 3 ? argv[3] : "");
}
