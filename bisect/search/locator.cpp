#include "bisect/search/locator.h"

#include "bisect/search/next_probe.h"

#include <algorithm>
#include <utility>

namespace nightjar {

Locator::Locator(Notebook& notebook, Position good, Position bad, std::size_t since,
                 const Positions& hints, Positions& untestable)
    : notebook_(notebook), good_(good), bad_(bad), since_(since), hints_(hints),
      untestable_(untestable), tested_{good, bad},
      levels_(weigh(notebook.since(since), good, bad, notebook.scale())) {
  for (const auto& [position, probe] : levels_.probes)
    tested_.insert(position);
}

Belief::Gap Locator::remaining() const {
  constexpr double risk = 0.0002;
  return belief().range(risk);
}

double Locator::certaintyToBuild() const {
  // Builds that take no time still clutter a cache and a log, and very dear ones are not worth
  // endless samples.
  return 1 - std::clamp(1 / (notebook_.oracle().buildCost() * levels_.yield()), 0.01, 0.04);
}

std::optional<Position> Locator::strayProbe(double least) const {
  constexpr double errors = 3.5;
  for (const auto& [position, probe] : levels_.probes)
    if (probe.stray > std::max({least, levels_.step / 5, errors * probe.error}))
      return position;
  return std::nullopt;
}

void Locator::tryOut(Position position, Gauge::Effort effort) {
  // A flaky revision may say nothing once or twice.
  constexpr int tries = 4;
  referenceIsFresh_ = false;
  for (int attempt = 0; attempt < tries; ++attempt) {
    if (notebook_.warmUp(position, attempt == 0 ? effort : Gauge::Effort::Sample)) {
      tested_.insert(position);
      return;
    }
  }
  untestable_.insert(position);
}

void Locator::sampleReference() {
  notebook_.sample(badReferenceNext_ ? bad_ : good_);
  badReferenceNext_ = !badReferenceNext_;
}

void Locator::sampleBlock(Position position) {
  if (!std::exchange(referenceIsFresh_, true))
    sampleReference();
  const std::size_t length = !levels_.steady ? 1 : levels_.yield() > 1.5 ? 2 : longestBlock;
  for (std::size_t i = 0; i < length; ++i)
    notebook_.sample(position);
  sampleReference();
}

Locator::Found Locator::run(double least) {
  constexpr double certaintyToConfirm = 0.98;
  constexpr double certaintyToReuse = 0.8;
  constexpr int samplesOfThirdLevel = 5;
  for (;; levels_ = weigh(notebook_.since(since_), good_, bad_, notebook_.scale())) {
    if (levels_.step <= std::max(least / 2, levels_.deviation / 8))
      return {Found::Kind::Nothing};
    if (const std::optional<Position> stray = strayProbe(least)) {
      if (levels_.probes.at(*stray).samples >= samplesOfThirdLevel)
        return {Found::Kind::ThirdLevel, *stray, *stray};
      sampleBlock(*stray);
      continue;
    }
    const Belief now = belief();
    const Belief::Gap& gap = now.likeliest();
    const std::optional<NextProbe> next =
        nextProbe(gap.good, gap.bad, untestable_, notebook_.oracle().built(), hints_);
    if (!next && gap.probability >= certaintyToConfirm)
      return {Found::Kind::Step, gap.good, gap.bad};
    if (!next || gap.probability < (next->needsBuild ? certaintyToBuild() : certaintyToReuse))
      sampleBlock(now.mostDoubtful());
    else if (!next->needsBuild || !buildSeveral(notebook_.oracle(), gap.good, gap.bad, untestable_))
      tryOut(next->position,
             next->effort == Gauge::Effort::Confirm ? next->effort : Gauge::Effort::Sample);
  }
}

} // namespace nightjar
