// Change points, and the judging of series for alerts.
#include "harness/detect/change_points.h"
#include "harness/detect/series_judge.h"
#include "harness/detect/window_judge.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <random>

namespace nightjar {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

class History : public testing::Test {
protected:
  /// `level` gives the log of each point before noise.
  std::vector<double> series(int size, double noise, const std::function<double(int)>& level) {
    std::vector<double> values(size);
    for (int i = 0; i < size; ++i)
      values[i] = 100 * std::exp(level(i) + noise * normal_(random_));
    return values;
  }
  bool chance(double probability) { return std::bernoulli_distribution(probability)(random_); }

  static std::vector<Shift> news(Values values, bool exact = false, std::size_t among = 100) {
    std::vector<Shift> shifts =
        judgeSeries({.values = values, .shouldBeExact = exact}, Sensitivity::among(among));
    std::erase_if(shifts, [](const Shift& shift) { return !shift.news; });
    return shifts;
  }
  static std::vector<std::size_t> indexes(Values values) {
    std::vector<std::size_t> found;
    for (const ChangePoint& point : findChangePoints(values))
      found.push_back(point.index);
    return found;
  }
  static double creep(int night) { return 0.001 * std::clamp(night - 19, 0, 30); }

private:
  std::mt19937_64 random_{
      std::hash<std::string>()(testing::UnitTest::GetInstance()->current_test_info()->name())};
  std::normal_distribution<double> normal_;
};

TEST_F(History, PartitionIsTheCheapestOfAll) {
  constexpr int size = 11;
  constexpr double penalty = 3;
  for (int round = 0; round < 20; ++round) {
    const Sums sums(series(size, 0.01, [&](int) { return chance(0.3) ? 0.03 : 0; }));
    const auto worth = [&](const Bounds& bounds) {
      double total = 0;
      for (std::size_t i = 1; i < bounds.size(); ++i)
        total += sums.explained(bounds[i - 1], bounds[i]) - penalty;
      return total;
    };
    double best = 0;
    for (unsigned cuts = 0; cuts < 1U << (size - 1); ++cuts) {
      Bounds bounds = {0};
      for (std::size_t at = 1; at <= size; ++at)
        if (at == size || (cuts >> (at - 1) & 1) != 0)
          bounds.push_back(at);
      best = std::max(best, worth(bounds));
    }
    EXPECT_NEAR(worth(partition(sums, penalty)), best, 1e-6);
  }
}

TEST_F(History, MarksStepsButNeitherSpikesNorRapidFlips) {
  EXPECT_THAT(indexes(series(200, 0.01, [](int i) { return 0.1 * (i >= 70) - 0.2 * (i >= 150); })),
              ElementsAre(70, 150));
  EXPECT_THAT(indexes(series(200, 0.01, [](int i) { return i % 37 < 2 && i > 5 ? 0.5 : 0; })),
              IsEmpty());
  EXPECT_THAT(indexes(series(200, 0.002, [&](int) { return chance(0.5) ? 0.1 : 0; })), IsEmpty());
}

TEST_F(History, MarksShortExactAndUnusualSeries) {
  EXPECT_THAT(indexes(series(10, 0.005, [](int i) { return 0.1 * (i >= 5); })), ElementsAre(5));
  EXPECT_THAT(indexes(std::vector<double>{7, 7, 7, 7, 9, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 8}),
              ElementsAre(16));
  EXPECT_THAT(indexes(std::vector<double>{1000, 1000, 1000, 1001, 1001, 1001}), IsEmpty());
  EXPECT_THAT(indexes(std::vector<double>{0, 0, 0, -5, -5, -5}), ElementsAre(3));
  EXPECT_THAT(indexes(std::vector<double>{1e308, 1e308, 1e308, -1e308, -1e308}), ElementsAre(3));
  EXPECT_THAT(indexes({}), IsEmpty());
}

TEST_F(History, MarksACreepOnceAsDrift) {
  const std::vector<ChangePoint> points = findChangePoints(series(100, 0.002, creep));
  ASSERT_EQ(points.size(), 1U);
  EXPECT_TRUE(points[0].isDrift());
  EXPECT_NEAR(points[0].after / points[0].before, 1.03, 0.004);
}

TEST_F(History, AnAlertIsProvisionalUntilTheThirdBadRun) {
  const std::vector<double> values = series(33, 0.005, [](int i) { return 0.1 * (i >= 30); });
  EXPECT_THAT(news(Values(values).first(30)), IsEmpty());
  for (const std::size_t size : {31, 32, 33}) {
    const std::vector<Shift> shifts = news(Values(values).first(size));
    ASSERT_EQ(shifts.size(), 1U) << size;
    EXPECT_EQ(shifts[0].to, 30U);
    EXPECT_EQ(shifts[0].confirmed, size == 33);
  }
}

TEST_F(History, ASpikeIsGoneAfterTheNextRun) {
  for (const int length : {1, 2})
    EXPECT_THAT(news(series(31 + length, 0.005,
                            [&](int i) { return i >= 30 && i < 30 + length ? 0.3 : 0; })),
                IsEmpty());
}

TEST_F(History, ASpikeBesideAStepDoesNotMoveIt) {
  const std::vector<Shift> shifts =
      news(series(60, 0.003, [](int i) { return 0.05 * (i >= 40) + 0.5 * (i == 38); }));
  ASSERT_EQ(shifts.size(), 1U);
  EXPECT_EQ(shifts[0].to, 40U);
}

TEST_F(History, FlipsAreNoNewsButANewLevelIs) {
  const auto flips = [](int i) { return i / 6 % 2 == 1 ? 0.06 : 0; };
  for (int size = 50; size < 62; ++size)
    EXPECT_THAT(news(series(size, 0.003, flips)), IsEmpty()) << size;
  const std::vector<Shift> shifts =
      news(series(90, 0.003, [&](int i) { return flips(i) + 0.2 * (i >= 86); }));
  ASSERT_EQ(shifts.size(), 1U);
  EXPECT_EQ(shifts[0].to, 86U);
}

TEST_F(History, ACommitThatLandsForTheThirdTimeIsStillNews) {
  const std::vector<Shift> shifts =
      news(series(90, 0.003, [](int i) { return i >= 40 && i / 10 % 2 == 0 ? 0.1 : 0; }));
  ASSERT_EQ(shifts.size(), 5U);
  EXPECT_EQ(shifts.back().to, 80U);
}

TEST_F(History, ACreepIsDriftAndAStepWithinItAStep) {
  for (const double noise : {0.0, 0.001, 0.003}) {
    const std::vector<Shift> shifts =
        news(series(70, noise, [](int i) { return creep(i) + 0.1 * (i >= 35); }), noise == 0);
    ASSERT_EQ(shifts.size(), 2U) << noise;
    EXPECT_EQ(shifts[0].to, 35U);
    EXPECT_TRUE(shifts[1].drift);
    EXPECT_NEAR(shifts[1].after / shifts[1].before, 1.03, 0.008);
  }
}

TEST_F(History, AnExactSeriesIsJudgedAtOnceByItsThreshold) {
  EXPECT_THAT(news(std::vector<double>{1000, 1004}, true), IsEmpty());
  const std::vector<Shift> shifts = news(std::vector<double>{1000, 1006}, true);
  ASSERT_EQ(shifts.size(), 1U);
  EXPECT_TRUE(shifts[0].confirmed);
  EXPECT_TRUE(news(series(9, 0, [](int i) { return 0.004 * i; }), true).at(0).drift);
  EXPECT_THAT(news(series(50, 0.01, [](int) { return 0; }), true), IsEmpty());
}

TEST_F(History, ThousandsOfQuietSeriesRaiseHardlyAnAlert) {
  constexpr std::size_t count = 2000;
  std::size_t alerts = 0;
  for (std::size_t i = 0; i < count; ++i)
    alerts += news(series(96, 0.01, [](int) { return 0; }), false, count).size();
  EXPECT_LE(alerts, 2U);
}

TEST_F(History, WanderingIsNotTakenForSteps) {
  std::size_t steps = 0;
  for (int round = 0; round < 100; ++round) {
    double level = 0;
    const auto wander = [&](int) { return level = 0.8 * level + (chance(0.5) ? 0.01 : -0.01); };
    steps += std::ranges::count_if(news(series(96, 0.002, wander), false, 5000),
                                   [](const Shift& shift) { return shift.confirmed; });
  }
  EXPECT_LE(steps, 10U);
}

TEST_F(History, WeakStepsArePlacedWhereTheOthersStepped) {
  constexpr std::uint32_t tests = 20;
  constexpr int runs = 80;
  std::vector<RunSummary> summaries(runs);
  std::size_t rightAlone = 0;
  for (std::uint32_t test = 0; test < tests; ++test) {
    const std::vector<double> values = series(runs, 0.01, [](int i) { return 0.022 * (i >= 40); });
    for (int run = 0; run < runs; ++run)
      summaries[run].push_back({test, 0, SummaryCell::oneSample, values[run]});
    rightAlone += std::ranges::count(news(values), 40U, &Shift::to);
  }
  Window window{.metrics = {{"time"}}, .reachesStart = true, .reachesEnd = true};
  for (const RunSummary& summary : summaries) {
    window.runs.push_back({.orderId = std::ssize(window.runs) + 1});
    window.summaries.push_back(std::make_shared<RunSummary>(summary));
  }
  const std::size_t right = std::ranges::count(
      judgeWindow(window), 40U, [](const Sighting& sighting) { return sighting.place.bad; });
  EXPECT_GE(right, tests - 1);
  EXPECT_GT(right, rightAlone);
}

TEST(Failures, AreNewsUnlessTheTestIsFlaky) {
  const auto lastOf = [](const std::vector<double>& failed) {
    return judgeFailures(failed).back();
  };
  EXPECT_TRUE(lastOf({0, 0, 1}).news);
  EXPECT_FALSE(lastOf({0, 0, 1}).confirmed);
  EXPECT_TRUE(lastOf({0, 0, 1, 1}).confirmed);
  EXPECT_FALSE(judgeFailures(std::vector<double>{0, 1, 0}).front().news);
  EXPECT_FALSE(lastOf({0, 1, 0, 0, 1, 0, 1, 1, 0, 0, 1, 1}).news);
}

TEST(RunValue, LeavesOutOutliersAndWhatIsNoNumber) {
  EXPECT_DOUBLE_EQ(summarise(std::vector<double>{10, 10.2, 30}).value, 10.1);
  EXPECT_EQ(summarise(std::vector<double>{0.1, NAN, 0.1, 0.1}).value, 0.1);
  EXPECT_LT(summarise(std::vector<double>{4, INFINITY}).spread, 0);
  EXPECT_TRUE(std::isnan(summarise(std::vector<double>{NAN}).value));
}

} // namespace
} // namespace nightjar
