#include "bisect/bench/world.h"

#include "bisect/search/confirmation.h"
#include "bisect/search/exact.h"
#include "bisect/search/noisy.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace nightjar {

bool MadeUpBuilder::build(Position position, bool cleanly) {
  const bool works = !unbuildable.contains(position);
  if (!built.contains(position) || (works && cleanly && !clean.contains(position))) {
    if (builds == mostBuilds)
      throw OutOfBudget();
    if (cleanly || built.empty())
      clean.insert(position);
    built.insert(position);
    ++builds;
  }
  return works;
}

bool MadeUpSeries::isNoisy() const {
  return deviation > 0 || (binary && std::ranges::any_of(levels, [](const auto& level) {
                             return level.second > 0 && level.second < 1;
                           }));
}

std::optional<Reading> World::read(Position position, Gauge::Effort effort) {
  if (!builder_.build(position, effort == Gauge::Effort::Confirm))
    return std::nullopt;
  if (effort == Gauge::Effort::Recall && firstValues_.contains(position))
    return Reading{firstValues_.at(position)};
  ++measurements_;
  std::uniform_real_distribution<double> uniform;
  double value = std::prev(series_.levels.upper_bound(position))->second +
                 series_.drift * measurements_ +
                 (measurements_ > series_.jumpAt ? series_.jump : 0);
  if (series_.binary)
    value = uniform(random_) < value ? 1 : 0;
  else if (uniform(random_) < series_.spikes)
    value += series_.deviation * (5 + 20 * uniform(random_));
  else
    value += series_.deviation * std::normal_distribution<double>()(random_);
  firstValues_.emplace(position, value);
  return Reading{value};
}

Answer searchWorld(World& world, Position last, const Positions& hints) {
  const Search search{
      last, {world.series().binary ? Scale::Kind::Failure : Scale::Kind::Difference}, hints};
  if (world.series().isNoisy()) {
    Notebook notebook(world, search.scale);
    return {findNoisySteps(notebook, search).steps};
  }
  const double before = world.read(0, Gauge::Effort::Recall).value().value;
  if (world.read(last, Gauge::Effort::Recall).value().value <= before)
    return {};
  Answer answer{findExactSteps(world, search), world.builder().builds};
  for (Step& step : answer.steps)
    if (step.kind == Step::Kind::Single &&
        confirmExactStep(world, search.scale, step, world.series().binary ? 5 : 1) != Repeat::Holds)
      step.kind = Step::Kind::Diffuse;
  return answer;
}

std::optional<Position> halveWorld(World& world, Position last, int measurements) {
  const int probes = static_cast<int>(std::bit_width(last - 1)) + 2;
  const int each = (measurements + probes - 1) / probes;
  const auto meanAt = [&](Position position) {
    double sum = 0;
    for (int i = 0; i < each; ++i)
      sum += world.read(position, Gauge::Effort::Sample).value_or(Reading{HUGE_VAL}).value;
    return sum / each;
  };
  const double before = meanAt(0);
  const double after = meanAt(last);
  if (after <= before)
    return std::nullopt;
  Position good = 0;
  Position bad = last;
  while (bad - good > 1) {
    const Position middle = good + (bad - good) / 2;
    (meanAt(middle) > (before + after) / 2 ? bad : good) = middle;
  }
  return bad;
}

} // namespace nightjar
