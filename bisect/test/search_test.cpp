#include "bisect/search/search.h"

#include <gmock/gmock.h>

#include <bit>
#include <set>
#include <string>

namespace nightjar {
namespace {

using testing::ElementsAre;
using Kind = Interval::Kind;

/// A history written as one digit a revision, with x for one that cannot be tested.
class History : public Probes {
public:
  explicit History(std::string values, int leastStep = 1)
      : values_(std::move(values)), leastStep_(leastStep) {}

  std::vector<Interval> search() { return findSteps(values_.size() - 1, *this); }
  std::size_t probes() const { return probed_.size(); }

  bool testable(std::size_t position) override {
    probed_.insert(position);
    return values_[position] != 'x';
  }
  Finding compare(std::size_t earlier, std::size_t later) override {
    EXPECT_TRUE(earlier < later && values_[earlier] != 'x' && values_[later] != 'x');
    return values_[later] - values_[earlier] >= leastStep_ ? Finding::Worse : Finding::NotWorse;
  }

private:
  std::string values_;
  int leastStep_;
  std::set<std::size_t> probed_;
};

TEST(Search, FindsEveryPositionOfOneStepByHalving) {
  for (std::size_t length = 2; length <= 70; ++length) {
    for (std::size_t culprit = 1; culprit < length; ++culprit) {
      History history(std::string(culprit, '0') + std::string(length - culprit, '1'));
      EXPECT_THAT(history.search(), ElementsAre(Interval{culprit - 1, culprit, Kind::Step}));
      EXPECT_LE(history.probes(), std::bit_width(length - 2));
    }
  }
}

TEST(Search, NamesEachStepForTheWorseAndNoImprovement) {
  EXPECT_THAT(History("11155544448888").search(),
              ElementsAre(Interval{2, 3, Kind::Step}, Interval{9, 10, Kind::Step}));
}

TEST(Search, SaysSoWhenNoHalfIsWorseByItself) {
  EXPECT_THAT(History("00112", 2).search(), ElementsAre(Interval{0, 4, Kind::Diffuse}));
}

TEST(Search, GivesExactlyTheHidingRangeForEveryPatternOfBrokenRevisions) {
  constexpr std::size_t inner = 9;
  for (std::size_t culprit = 1; culprit <= inner + 1; ++culprit) {
    for (unsigned broken = 0; broken < 1U << inner; ++broken) {
      std::string values = std::string(culprit, '0') + std::string(inner + 2 - culprit, '1');
      for (std::size_t i = 0; i < inner; ++i)
        if ((broken >> i & 1) != 0)
          values[i + 1] = 'x';
      const std::size_t good = values.rfind('0');
      const std::size_t bad = values.find('1');
      EXPECT_THAT(History(values).search(),
                  ElementsAre(Interval{good, bad, bad == good + 1 ? Kind::Step : Kind::Hidden}))
          << values;
    }
  }
}

TEST(Search, LeapsOutOfALongBrokenStretch) {
  History history(std::string(20, '0') + std::string(10, '1') + std::string(200, 'x') + "1");
  EXPECT_THAT(history.search(), ElementsAre(Interval{19, 20, Kind::Step}));
  EXPECT_LE(history.probes(), 16);
}

} // namespace
} // namespace nightjar
