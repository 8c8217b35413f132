#include "bisect/search/confirmation.h"

#include "bisect/search/contrast.h"

#include <algorithm>
#include <cmath>
#include <random>

namespace nightjar {
namespace {

/// The share of the stake that is won by `difference`, or lost if that is negative. It must be an
/// odd function of it, chosen without seeing it; this one is the best for normal noise.
double winnings(double difference, std::span<const double> earlier, const Wager& wager) {
  constexpr double priorPairs = 6;
  constexpr double mostAtStake = 0.95;
  const double pairVariance = 2 * wager.deviation * wager.deviation;
  const double reach = 3 * std::sqrt(pairVariance);
  double sum = priorPairs * wager.size;
  for (const double seen : earlier)
    sum += std::clamp(seen, -reach, wager.size + reach);
  const double expected =
      std::max(sum / (priorPairs + static_cast<double>(earlier.size())), wager.size / 8);
  return mostAtStake * std::tanh(expected * difference / pairVariance);
}

} // namespace

Repeat confirmExactStep(Oracle& oracle, const Scale& scale, Step& step, int rounds) {
  const auto agree = [&](const std::optional<Reading>& reading, double value) {
    return reading && std::abs(reading->value - value) <= (step.after - step.before) / 5;
  };
  for (int round = 0; round < rounds; ++round) {
    for (const auto& [position, value] :
         {std::pair(step.good, step.before), std::pair(step.bad, step.after)}) {
      const std::optional<Reading> reading =
          oracle.read(position, round == 0 ? Gauge::Effort::Confirm : Gauge::Effort::Sample);
      if (agree(reading, value))
        continue;
      const bool steady =
          round == 0 &&
          (!reading || agree(oracle.read(position, Gauge::Effort::Sample), reading->value));
      return steady ? Repeat::BuildsDiffer : Repeat::Varies;
    }
  }
  // Were it a test that fails at random, a pass and then a failure would come one time in four at
  // most.
  step.confidence = scale.kind == Scale::Kind::Failure && rounds > 1 ? 1 - std::pow(4, -rounds) : 1;
  return Repeat::Holds;
}

bool confirmNoisyStep(Notebook& notebook, Step& step, const Wager& wager) {
  constexpr int mostRounds = 600;
  constexpr double highestConfidence = 0.9999;
  const Question dismissal{.least = wager.least,
                           .ruleOut =
                               std::max(wager.least, std::min(wager.size, wager.deviation) / 2),
                           .missRisk = 0.02,
                           .binary = notebook.isBinary()};
  notebook.warmUp(step.good, Gauge::Effort::Confirm);
  notebook.warmUp(step.bad, Gauge::Effort::Confirm);
  if (notebook.areIdentical(step.good, step.bad))
    return false;
  std::mt19937 coin(notebook.size());
  std::vector<SamplePair> pairs;
  std::vector<double> differences;
  double stake = 1;
  for (int round = 0; round < mostRounds; ++round) {
    const std::optional<SamplePair> pair =
        notebook.samplePair(step.good, step.bad, coin() % 2 == 1);
    if (!pair)
      continue;
    const double difference = notebook.scale().distance(pair->before, pair->after);
    stake *= 1 + winnings(difference, differences, wager);
    pairs.push_back(*pair);
    differences.push_back(difference);
    const Judgement judgement = judge(differences, dismissal);
    if (stake * wager.risk >= 1 && judgement.estimate >= wager.least) {
      const SamplePair typical = typicalOf(pairs, notebook.isBinary());
      step.before = typical.before;
      step.after = typical.after;
      step.confidence = std::min(1 - 1 / stake, highestConfidence);
      return true;
    }
    if (judgement.finding == Finding::NotWorse)
      return false;
  }
  return false;
}

} // namespace nightjar
