#include "harness/detect/significance.h"

#include <boost/math/distributions/students_t.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

namespace nightjar {
namespace {

struct Estimate {
  double centre;
  double error;
  double freedom;
};

/// The trimmed mean with Tukey and McLaughlin's standard error, so that one sample taken while the
/// machine was busy neither makes a change nor hides one. Zeros and ones are not trimmed; they get
/// the spread of one more, contrary, sample, since a few equal ones prove little.
Estimate estimate(std::vector<double> values, bool binary) {
  std::ranges::sort(values);
  const std::size_t cut = binary ? 0 : values.size() / 6;
  const auto kept = static_cast<double>(values.size() - 2 * cut);
  const double centre = std::accumulate(values.begin() + cut, values.end() - cut, 0.0) / kept;
  std::fill_n(values.begin(), cut, values[cut]);
  std::fill_n(values.rbegin(), cut, values.rbegin()[cut]);
  const double mean =
      std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
  double squares = binary ? 1 : 0;
  for (const double value : values)
    squares += (value - mean) * (value - mean);
  return {centre, std::sqrt(squares / (kept * (kept - 1))), kept - 1};
}

/// The probability of an estimate this far above `level` if the truth were `level`.
double tailAbove(const Estimate& found, double level) {
  const boost::math::students_t distribution(found.freedom);
  return cdf(complement(distribution, (found.centre - level) / found.error));
}

} // namespace

Judgement judge(std::span<const double> differences, const Question& question) {
  constexpr std::size_t leastSteadyPairs = 4;
  const std::size_t pairs = differences.size();
  if (pairs < 3)
    return {};
  const auto [lowest, highest] = std::ranges::minmax(differences);
  if (lowest == highest && !question.binary) {
    const bool worse = lowest > 0 && lowest >= question.least;
    return pairs < leastSteadyPairs
               ? Judgement{}
               : Judgement{worse ? Finding::Worse : Finding::NotWorse, lowest, 1 - falseAlarmRisk};
  }

  Estimate found = estimate({differences.begin(), differences.end()}, question.binary);
  if (found.error < (highest - lowest) * 1e-9) // Coarse samples: all that differ were trimmed.
    found.error = (highest - lowest) / static_cast<double>(pairs);
  Judgement judgement{.estimate = found.centre,
                      .confidence = 1 - std::max(tailAbove(found, 0), falseAlarmRisk)};
  const double deviation = found.error * std::sqrt(static_cast<double>(pairs));
  const double ruleOut = std::max(question.ruleOut, question.ruleOutDeviations * deviation);
  const bool enough = pairs >= leastPairs;
  if (enough && found.centre >= question.least &&
      tailAbove(found, question.least / 2) < falseAlarmRisk)
    judgement.finding = Finding::Worse;
  else if ((enough || question.missRisk > 0.1) && 1 - tailAbove(found, ruleOut) < question.missRisk)
    judgement.finding = Finding::NotWorse;
  return judgement;
}

} // namespace nightjar
