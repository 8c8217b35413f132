#include "bisect/search/contrast.h"

namespace nightjar {
namespace {

std::vector<SamplePair> pairsIn(std::span<const Observation> seen, Position earlier,
                                Position later) {
  std::vector<SamplePair> pairs;
  for (std::size_t i = 1; i < seen.size(); ++i) {
    const bool swapped = seen[i].position == earlier;
    const Observation& before = seen[swapped ? i : i - 1];
    const Observation& after = seen[swapped ? i - 1 : i];
    if (before.position == earlier && after.position == later) {
      pairs.push_back({before.value, after.value});
      ++i;
    }
  }
  return pairs;
}

} // namespace

SamplePair typicalOf(std::span<const SamplePair> pairs, bool binary) {
  std::vector<double> before;
  std::vector<double> after;
  for (const SamplePair& pair : pairs) {
    before.push_back(pair.before);
    after.push_back(pair.after);
  }
  return binary ? SamplePair{mean(before), mean(after)}
                : SamplePair{trimmedMean(before), trimmedMean(after)};
}

Contrast contrastPair(Notebook& notebook, Position earlier, Position later, Question question,
                      std::size_t since) {
  constexpr int mostRounds = 400;
  constexpr int mostMisses = 8;
  const Scale& scale = notebook.scale();
  question.binary = notebook.isBinary();
  std::vector<SamplePair> pairs = pairsIn(notebook.since(since), earlier, later);
  std::vector<double> differences;
  Judgement judgement;
  for (int round = 0, misses = 0; round < mostRounds && misses < mostMisses + round / 2; ++round) {
    for (const SamplePair& pair : std::span(pairs).subspan(differences.size()))
      differences.push_back(scale.distance(pair.before, pair.after));
    judgement = judge(differences, question);
    if (!pairs.empty() && notebook.areIdentical(earlier, later))
      judgement.finding = Finding::NotWorse;
    if (judgement.finding != Finding::Unclear)
      break;
    if (const std::optional<SamplePair> pair = notebook.samplePair(earlier, later, round % 2 == 1))
      pairs.push_back(*pair);
    else
      ++misses;
  }
  if (pairs.empty())
    return {};
  const SamplePair typical = typicalOf(pairs, question.binary);
  if (judgement.finding == Finding::Worse && typical.after - typical.before < scale.floor)
    judgement.finding = Finding::NotWorse;
  return {judgement.finding, typical.before, typical.after, judgement.confidence,
          static_cast<int>(pairs.size())};
}

} // namespace nightjar
