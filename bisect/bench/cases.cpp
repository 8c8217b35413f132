#include "bisect/bench/cases.h"

#include <algorithm>

namespace nightjar {
namespace {

using Random = std::mt19937_64;

std::vector<Position> somePositions(Random& random, std::size_t count,
                                    Position last = simulatedCommits) {
  Positions chosen;
  while (chosen.size() < count)
    chosen.insert(1 + random() % last);
  return {chosen.begin(), chosen.end()};
}

/// A series that goes through `levels`, with the steps at random positions.
auto through(std::vector<double> levels, MadeUpSeries rest = {}) {
  return [levels = std::move(levels), rest = std::move(rest)](Random& random) {
    MadeUpSeries series = rest;
    series.levels[0] = levels[0];
    std::size_t next = 1;
    for (const Position position : somePositions(random, levels.size() - 1))
      series.levels[position] = levels[next++];
    series.jumpAt = static_cast<int>(random() % 200);
    return series;
  };
}

Positions culpritsOf(const MadeUpSeries& series) {
  Positions culprits;
  for (auto old = series.levels.begin(), now = std::next(old); now != series.levels.end();
       old = now++)
    if (now->second > old->second)
      culprits.insert(now->first);
  return culprits;
}

struct Marks {
  bool right = true;
  bool wrong = false;
};

Marks mark(const Steps& steps, Positions culprits, const Positions& unbuildable, Score& score) {
  Marks marks;
  for (const Step& step : steps) {
    const auto first = culprits.upper_bound(step.good);
    const auto end = culprits.upper_bound(step.bad);
    const auto broken =
        std::distance(unbuildable.upper_bound(step.good), unbuildable.upper_bound(step.bad));
    const bool answered = step.kind == Step::Kind::Single || step.kind == Step::Kind::Hidden;
    marks.wrong = marks.wrong || (answered && first == end);
    marks.right = marks.right && answered && first != end &&
                  static_cast<Position>(broken) + 1 == step.bad - step.good;
    if (step.kind == Step::Kind::Single)
      score.confidence = std::min(score.confidence, step.confidence);
    culprits.erase(first, end);
  }
  marks.right = marks.right && culprits.empty();
  return marks;
}

void count(Score& score, Marks marks, int builds, int measurements) {
  ++score.trials;
  score.right += marks.right ? 1 : 0;
  score.wrong += marks.wrong ? 1 : 0;
  score.builds.push_back(builds);
  score.measurements.push_back(measurements);
}

} // namespace

const std::vector<Case>& simulatedCases() {
  static const std::vector<Case> cases = {
      {"exact oracle", through({0, 1}, {.binary = true})},
      {"step of 1 standard deviation", through({100, 101}, {.deviation = 1})},
      {"fails 30% after, 2% before", through({0.02, 0.3}, {.binary = true})},
      {"no change, noisy", through({100}, {.deviation = 1})},
      {"no change, fails 10%", through({0.1}, {.binary = true})},
      {"15% unbuildable, exact", through({0, 1}, {.binary = true}), 0.15},
      {"15% unbuildable, step of 1", through({100, 101}, {.deviation = 1}), 0.15},
      {"step of 10", through({100, 110}, {.deviation = 1})},
      {"step of 2, 5% spikes", through({100, 102}, {.deviation = 1, .spikes = 0.05})},
      {"step of 2, drift of 0.1 a sample", through({100, 102}, {.deviation = 1, .drift = 0.1})},
      {"step of 2, machine jumps by 5", through({100, 102}, {.deviation = 1, .jump = 5})},
      {"no change, drift of 0.1 a sample", through({100}, {.deviation = 1, .drift = 0.1})},
      {"fails 10% after, never before", through({0, 0.1}, {.binary = true})},
      {"two steps of 3", through({100, 103, 106}, {.deviation = 1})},
      {"steps of +8, -4, +8", through({100, 108, 104, 112}, {.deviation = 1})},
      {"steps of +8, -4, +8, exact", through({100, 108, 104, 112})},
  };
  return cases;
}

Duel simulate(const Case& tried, int trials, std::uint64_t seed) {
  Duel duel;
  Random random(seed);
  for (int trial = 0; trial < trials; ++trial) {
    const MadeUpSeries series = tried.series(random);
    const Positions culprits = culpritsOf(series);
    const std::vector<Position> broken =
        somePositions(random, static_cast<std::size_t>(tried.unbuildableShare * simulatedCommits),
                      simulatedCommits - 1);
    MadeUpBuilder ours{.unbuildable = {broken.begin(), broken.end()}};
    MadeUpBuilder theirs = ours;

    World world(series, ours, random());
    const Answer answer = searchWorld(world, simulatedCommits);
    count(duel.nightjar, mark(answer.steps, culprits, ours.unbuildable, duel.nightjar), ours.builds,
          world.measurements());
    duel.nightjar.mostBuildsBeforeConfirming =
        std::max(duel.nightjar.mostBuildsBeforeConfirming, answer.buildsBeforeConfirming);

    World other(series, theirs, random());
    Steps named;
    if (const std::optional<Position> bad =
            halveWorld(other, simulatedCommits, world.measurements()))
      named.push_back({*bad - 1, *bad});
    count(duel.halving, mark(named, culprits, {}, duel.halving), theirs.builds,
          other.measurements());
  }
  return duel;
}

Duel simulateNight(int trials, std::uint64_t seed) {
  constexpr int seriesCount = 20;
  constexpr int culpritCount = 3;
  // Commits outside `paths` are not on the line.
  constexpr Position last = simulatedCommits / 2;
  Duel duel;
  Random random(seed);
  for (int trial = 0; trial < trials; ++trial) {
    const std::vector<Position> culprits = somePositions(random, culpritCount, last);
    MadeUpBuilder builder;
    Positions known;
    Marks night;
    int measurements = 0;
    // As in a night, the exact series go first.
    for (int i = 0; i < seriesCount; ++i) {
      const MadeUpSeries series{.levels = {{0, 100}, {culprits[i % culpritCount], 104}},
                                .deviation = i < seriesCount / 2 ? 0.0 : 1.0};
      World world(series, builder, random());
      const Steps steps = searchWorld(world, last, known).steps;
      const Marks marks = mark(steps, culpritsOf(series), {}, duel.nightjar);
      night = {night.right && marks.right, night.wrong || marks.wrong};
      measurements += world.measurements();
      for (const Step& step : steps)
        if (step.kind == Step::Kind::Single)
          known.insert(step.bad);
    }
    count(duel.nightjar, night, builder.builds, measurements);

    Marks separate;
    int builds = 0;
    for (const Position culprit : culprits) {
      MadeUpBuilder own{.built = {0, simulatedCommits}};
      World world({.levels = {{0, 0}, {2 * culprit, 1}}}, own, 0);
      separate.right = halveWorld(world, simulatedCommits, 1) == 2 * culprit && separate.right;
      builds += own.builds;
    }
    count(duel.halving, separate, builds, builds);
  }
  return duel;
}

} // namespace nightjar
