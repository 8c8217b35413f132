#include "dashboards/views/axis.h"
#include "dashboards/views/history.h"
#include "dashboards/views/judgement.h"
#include "dashboards/views/schedule.h"
#include "dashboards/views/thinning.h"
#include "harness/store/commit_store.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <random>

namespace nightjar::views {
namespace {

std::vector<double> noisy(std::size_t count, double deviation, std::mt19937& random) {
  std::normal_distribution<double> normal(100, 100 * deviation);
  std::vector<double> values(count);
  std::ranges::generate(values, [&] { return normal(random); });
  return values;
}

TEST(Thinning, KeepsEveryStepAndSpikeHoweverCloseTogether) {
  for (unsigned seed = 0; seed < 20; ++seed) {
    std::mt19937 random(seed);
    std::vector<double> values = noisy(5000, seed % 2 == 0 ? 0.005 : 0, random);
    const std::size_t at = 10 + random() % 4900;
    values[at] *= 1.5;
    values[at + 3] *= 1.1;
    values[at + 6] *= 0.9;
    for (double& value : std::span(values).subspan(at + 9))
      value *= 1.08;
    values[at + 20] = NAN;
    const std::vector<bool> kept = thin(values, 200);
    for (const std::size_t offset : {0, 3, 6, 8, 9, 19, 20, 21})
      EXPECT_TRUE(kept[at + offset]) << "seed " << seed << ", offset " << offset;
    EXPECT_LT(std::ranges::count(kept, true), 260);
  }
}

TEST(Thinning, TakesSeriesWithoutValues) {
  EXPECT_TRUE(thin({}, 0).empty());
  EXPECT_THAT(thin(std::vector<double>(3, NAN), 0), testing::ElementsAre(true, false, true));
}

TEST(Judgement, NoiseSeldomStandsOutAndAStepDoes) {
  constexpr int trials = 3000;
  std::mt19937 random(1);
  int falseRows = 0;
  int found = 0;
  for (int trial = 0; trial < trials; ++trial) {
    const Noise noise = estimateNoise(noisy(noiseNights, 0.01, random));
    const std::vector<double> pair = noisy(2, 0.01, random);
    const auto standsOut = [&](double after) {
      return judgeChange({{pair[0], 0, 1}, noise}, {{after, 0, 1}, noise}, {}).significant;
    };
    falseRows += standsOut(pair[1]) ? 1 : 0;
    found += standsOut(pair[1] * 1.1) ? 1 : 0;
  }
  EXPECT_LE(falseRows, trials * 3 / 1000);
  EXPECT_GE(found, trials * 98 / 100);
}

TEST(Judgement, WithoutAHistoryOnlyExactOrLargeChangesCount) {
  const auto judge = [](double before, double after, const Metric& metric) {
    return judgeChange({{before, 0, 1}}, {{after, 0, 1}}, metric);
  };
  EXPECT_TRUE(judge(100, 101, {.exact = true}).significant);
  EXPECT_FALSE(judge(100, 100.1, {.exact = true}).significant);
  EXPECT_TRUE(judge(0, 1, {.exact = true}).significant);
  EXPECT_FALSE(judge(100, 103, {}).significant);
  EXPECT_TRUE(judge(100, 110, {}).significant);
  EXPECT_FALSE(judge(100, 110, {.hasCounts = true}).significant);
  EXPECT_TRUE(std::isnan(judge(100, 110, {}).low));
  EXPECT_FALSE(judge(100, 110, {.biggerIsBetter = true}).worse);
  EXPECT_TRUE(judge(-10, -5, {}).worse);
  EXPECT_FALSE(judgeChange({{100, 0.1F, 3}}, {{110, 0.1F, 3}}, {}).significant);
}

TEST(Axis, SharedOrdersMeet) {
  const auto merged = [](std::string_view first, std::string_view second, const char* family) {
    const auto axisOf = [](std::string_view orders, const char* own, Timestamp time) {
      Axis axis;
      for (const char order : orders)
        axis.push_back({{order}, own, {order}, time++});
      return axis;
    };
    std::string orders;
    for (const Stop& stop : mergeAxes(axisOf(first, "one", 100), axisOf(second, family, 0)))
      orders += stop.order;
    return orders;
  };
  EXPECT_EQ(merged("acef", "bcdg", "one"), "abcdefg");
  EXPECT_EQ(merged("acef", "bcdg", "other"), "bacdgef");
  EXPECT_EQ(merged("abc", "cba", "other"), "abc");
}

Timestamp hoursAllowed(std::vector<Timestamp> hours) {
  for (Timestamp& time : hours)
    time *= oneHour;
  return (dueAfter(hours) - std::ranges::max(hours)) / oneHour;
}

/// `days` has a character for each day, and a night comes on each "x" at each of `hours`.
Timestamp hoursAllowedAfter(std::string_view days, const std::vector<Timestamp>& hours = {2}) {
  std::vector<Timestamp> times;
  for (std::size_t day = 0; day < days.size(); ++day)
    for (const Timestamp hour : hours)
      if (days[day] == 'x')
        times.push_back(24 * static_cast<Timestamp>(day) + hour);
  return hoursAllowed(times);
}

TEST(Schedule, DaysOffAreLearntFromEarlierWeeks) {
  EXPECT_EQ(hoursAllowedAfter("xxxxx"), 28);
  EXPECT_EQ(hoursAllowedAfter("xxxxx..xxxxx"), 76);
  EXPECT_EQ(hoursAllowedAfter("xxxxx..xxxx"), 28);
  EXPECT_EQ(hoursAllowedAfter("xxxxx..xxxxx..x"), 28);
  EXPECT_EQ(hoursAllowedAfter("xxxxx..xxxxx", {9, 13, 17}), 68);
  EXPECT_EQ(hoursAllowedAfter("x.x.x..x.x.x"), 80);
  // A holiday, a night by hand on a Saturday, and an outage change nothing.
  EXPECT_EQ(hoursAllowedAfter("xxxxx..xxxxx...xxxx"), 76);
  EXPECT_EQ(hoursAllowedAfter("xxxxx..xxxxx..xxxxxx.xxxxx"), 76);
  EXPECT_EQ(hoursAllowedAfter("xxxxxxxxxxxx..xxxxx"), 28);
  EXPECT_EQ(hoursAllowedAfter("xxxxx.....xx"), 28);
}

TEST(Schedule, ANightIsLateAfterTheUsualGap) {
  EXPECT_EQ(hoursAllowed({1}), 28);
  EXPECT_EQ(hoursAllowed({1, 2, 3, 4}), 28);
  EXPECT_EQ(hoursAllowed({0, 24, 48, 240, 264}), 28);
  EXPECT_EQ(hoursAllowed({0, 0, 168, 168, 336, 336}), 196);
}

TEST(Forge, IsToldByTheOrigin) {
  const auto url = [](const char* origin) {
    return Commit{.revision = "abc", .forge = forgeOf(origin)}.url();
  };
  EXPECT_EQ(url("https://me:secret@github.com/a/b.git/"), "https://github.com/a/b/commit/abc");
  EXPECT_EQ(url("git@gitlab.com:a/b/c.git"), "https://gitlab.com/a/b/c/-/commit/abc");
  EXPECT_EQ(url("ssh://git@git.example.org:2222/a/b"), "https://git.example.org/a/b/commit/abc");
  EXPECT_EQ(url("git://gcc.gnu.org/git/gcc.git"),
            "https://gcc.gnu.org/git/?p=gcc.git;a=commit;h=abc");
  for (const char* none : {"", "/srv/a:b", "../cc", "file:///srv/cc", "javascript://x/y",
                           "https://host/a?token=secret"})
    EXPECT_EQ(url(none), "") << none;
}

} // namespace
} // namespace nightjar::views
