#include "bisect/bench/cases.h"
#include "bisect/search/confirmation.h"
#include "bisect/search/noisy.h"

#include <gmock/gmock.h>

#include <algorithm>

namespace nightjar {
namespace {

using Kind = Step::Kind;
using Found = std::vector<std::tuple<Position, Position, Kind>>;

Found search(const MadeUpSeries& series, Position last, MadeUpBuilder& builder,
             const Positions& hints) {
  World world(series, builder, 1);
  Found found;
  for (const Step& step : searchWorld(world, last, hints).steps)
    found.emplace_back(step.good, step.bad, step.kind);
  return found;
}

Found search(const MadeUpSeries& series, Position last, MadeUpBuilder builder = {}) {
  return search(series, last, builder, {});
}

MadeUpSeries stepAt(Position culprit, double deviation = 0) {
  return {.levels = {{0, 100}, {culprit, 110}}, .deviation = deviation};
}

TEST(ExactSearch, FindsEveryPositionWithTheBuildsOfHalving) {
  for (Position culprit = 1; culprit <= 64; ++culprit) {
    MadeUpBuilder builder;
    World world(stepAt(culprit), builder, 1);
    const Answer answer = searchWorld(world, 64);
    ASSERT_EQ(answer.steps.size(), 1);
    EXPECT_EQ(answer.steps[0].bad, culprit);
    EXPECT_EQ(answer.buildsBeforeConfirming, 6 + 2);
    EXPECT_TRUE(builder.clean.contains(culprit - 1) && builder.clean.contains(culprit));
  }
}

TEST(ExactSearch, NamesEachLossAndNoGain) {
  EXPECT_EQ(search({{{0, 100}, {10, 120}, {30, 110}, {50, 130}}}, 64),
            (Found{{9, 10, Kind::Single}, {49, 50, Kind::Single}}));
}

TEST(ExactSearch, FindsALossThatAGainHides) {
  EXPECT_EQ(search({{{0, 100}, {10, 120}, {25, 80}, {50, 130}}}, 64),
            (Found{{9, 10, Kind::Single}, {49, 50, Kind::Single}}));
}

TEST(ExactSearch, LeavesOutALossThatWasTakenBack) {
  EXPECT_EQ(search({{{0, 100}, {10, 150}, {40, 100}, {50, 120}}}, 64),
            (Found{{49, 50, Kind::Single}}));
}

TEST(ExactSearch, FindsASmallStepBesideALargeOne) {
  EXPECT_EQ(search({{{0, 100}, {10, 200}, {50, 204}}}, 64),
            (Found{{9, 10, Kind::Single}, {49, 50, Kind::Single}}));
}

TEST(ExactSearch, TakesNoStaircaseForAWobble) {
  MadeUpSeries series;
  Found expected;
  double level = series.levels[0] = 100;
  for (const Position position : {5, 14, 22, 29, 37, 41, 52, 60}) {
    const bool isGain = position == 22 || position == 52;
    series.levels[position] = level += isGain ? -4 : 20;
    if (!isGain)
      expected.emplace_back(position - 1, position, Kind::Single);
  }
  EXPECT_EQ(search(series, 64), expected);
}

TEST(ExactSearch, TakesNoWobbleForAStep) {
  std::mt19937 random(1);
  for (Position culprit = 1; culprit <= 64; ++culprit) {
    MadeUpSeries series;
    for (Position position = 0; position <= 64; ++position)
      series.levels[position] =
          (position < culprit ? 100 : 120) + static_cast<double>(random() % 300) / 100;
    EXPECT_EQ(search(series, 64), (Found{{culprit - 1, culprit, Kind::Single}}));
  }
}

TEST(Search, NamesNobodyForACreep) {
  for (const double deviation : {0.0, 3.0}) {
    MadeUpSeries series{.deviation = deviation};
    for (Position position = 0; position <= 64; ++position)
      series.levels[position] = 100 + static_cast<double>(position);
    EXPECT_EQ(search(series, 64), (Found{{0, 64, Kind::Diffuse}}));
  }
}

TEST(Search, GivesExactlyTheRangeThatIsHidden) {
  for (const double deviation : {0.0, 3.0}) {
    const MadeUpBuilder broken{.unbuildable = {16, 20, 21, 22, 32}};
    EXPECT_EQ(search(stepAt(21, deviation), 64, broken), (Found{{19, 23, Kind::Hidden}}));
    EXPECT_EQ(search(stepAt(24, deviation), 64, broken), (Found{{23, 24, Kind::Single}}));
  }
}

TEST(Search, EndsWithTheRemainingRangeWhenTheBudgetDoes) {
  EXPECT_EQ(search(stepAt(21), 64, {.mostBuilds = 4}), (Found{{16, 32, Kind::Unfinished}}));
  const auto [good, bad, kind] = search(stepAt(21, 2), 64, {.mostBuilds = 5}).at(0);
  EXPECT_EQ(kind, Kind::Unfinished);
  EXPECT_TRUE(good < 21 && bad >= 21 && bad - good <= 32);
}

TEST(Search, NeedsNoBuildForACulpritThatIsKnown) {
  MadeUpBuilder builder;
  search(stepAt(21), 64, builder, {});
  const int builds = builder.builds;
  for (const double deviation : {0.0, 2.0})
    EXPECT_EQ(search(stepAt(21, deviation), 64, builder, {21}), (Found{{20, 21, Kind::Single}}));
  EXPECT_EQ(builder.builds, builds);
}

TEST(NoisySearch, BlamesNoCommitForBytesThatAreEqual) {
  class Unchanged : public World {
    using World::World;
    std::optional<Reading> read(Position position, Gauge::Effort effort) override {
      return Reading{.value = World::read(position, effort)->value, .identity = "same"};
    }
  };
  MadeUpBuilder builder;
  Unchanged world(stepAt(21, 1), builder, 1);
  EXPECT_THAT(searchWorld(world, 64).steps, testing::IsEmpty());
  EXPECT_EQ(world.measurements(), 2);
}

// Two equal sides on a machine that drifts and spikes, and a wager that expects a step.
TEST(Confirmation, IsWrongNoMoreOftenThanItSays) {
  constexpr int trials = 400;
  constexpr double risk = 0.1;
  int confirmed = 0;
  for (int seed = 0; seed < trials; ++seed) {
    MadeUpBuilder builder;
    World world({.levels = {{0, 100}}, .deviation = 1, .spikes = 0.1, .drift = 0.5}, builder, seed);
    Notebook notebook(world, {Scale::Kind::Difference});
    Step step{0, 1};
    confirmed += confirmNoisyStep(notebook, step, {1, 1, 0, risk}) ? 1 : 0;
  }
  EXPECT_GT(confirmed, 0);
  EXPECT_LT(confirmed, risk * trials);
}

TEST(Simulator, NamesNoWrongCulpritInAnyCase) {
  constexpr int trials = 8;
  for (const Case& tried : simulatedCases()) {
    const Score score = simulate(tried, trials, 2).nightjar;
    EXPECT_EQ(score.wrong, 0) << tried.name;
    EXPECT_GE(score.right, trials - 1) << tried.name;
  }
}

TEST(Simulator, ANightSharesItsBuilds) {
  const Duel duel = simulateNight(5, 2);
  EXPECT_EQ(duel.nightjar.right, 5);
  EXPECT_LT(std::ranges::max(duel.nightjar.builds), std::ranges::min(duel.halving.builds));
}

} // namespace
} // namespace nightjar
