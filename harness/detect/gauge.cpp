#include "harness/detect/gauge.h"

#include "harness/support/stopwatch.h"

#include <algorithm>
#include <numeric>

namespace nightjar {

std::optional<Reading> Gauge::read(const std::string& revision, Effort effort) {
  if (const auto known = firstReadings_.find(revision);
      known != firstReadings_.end() && effort == Effort::Recall)
    return known->second;
  std::optional<Reading> reading = take(revision, effort);
  firstReadings_.emplace(revision, reading);
  return reading;
}

void Gauge::distrustBuilds() {
  cleanBuilds_ = true;
  firstReadings_.clear();
}

Contrast interleave(Gauge& gauge, const std::string& earlier, const std::string& later,
                    const Scale& scale, Question question, Patience patience) {
  constexpr int mostMisses = 3;
  question.binary = scale.kind == Scale::Kind::Failure;
  std::vector<double> before;
  std::vector<double> after;
  std::vector<double> differences;
  Judgement judgement;
  const Stopwatch watch;
  for (int round = 0; round < patience.pairs && judgement.finding == Finding::Unclear; ++round) {
    if (watch.seconds() > patience.seconds ||
        round - std::ssize(differences) >= mostMisses + round / 2)
      break;
    const bool swapped = round % 2 == 1;
    std::optional<Reading> first = gauge.read(swapped ? later : earlier, Gauge::Effort::Sample);
    std::optional<Reading> second = gauge.read(swapped ? earlier : later, Gauge::Effort::Sample);
    if (!first || !second)
      continue;
    before.push_back((swapped ? second : first)->value);
    after.push_back((swapped ? first : second)->value);
    differences.push_back(scale.distance(before.back(), after.back()));
    judgement = judge(differences, question);
  }
  if (differences.empty())
    return {};
  const auto typical = [&](const std::vector<double>& values) {
    return question.binary ? std::reduce(values.begin(), values.end()) / std::ssize(values)
                           : median(values);
  };
  Contrast contrast{judgement.finding, typical(before), typical(after), judgement.confidence,
                    static_cast<int>(differences.size())};
  if (contrast.finding == Finding::Worse && contrast.after - contrast.before < scale.floor)
    contrast.finding = Finding::NotWorse;
  return contrast;
}

Question questionAbout(const Scale& scale, double expected) {
  const double least = std::max(scale.leastDistance(), expected / 4);
  return {.least = least, .ruleOut = std::max(least, expected / 2)};
}

} // namespace nightjar
