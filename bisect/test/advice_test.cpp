#include "bisect/revert/advice.h"

#include <gmock/gmock.h>

namespace nightjar {
namespace {

using Kind = RevertEffect::Kind;
using testing::HasSubstr;

RevertEffect failure(Kind kind) {
  return {kind, "job", "suite/failing", "status"};
}

RevertEffect amount(Kind kind, double with, const char* metric = "run.instructions") {
  return {kind, "job", "suite/slow", metric, 100, with};
}

Revert judged(std::vector<RevertEffect> effects, RealTime realTime = RealTime::NotMeasured) {
  Revert revert{.effects = std::move(effects)};
  advise(revert, {realTime});
  return revert;
}

TEST(Advice, NeedsACureAndNoDoubt) {
  for (const Kind kind : {Kind::Breaks, Kind::DoesNotCure, Kind::Unchecked}) {
    const Revert revert = judged({amount(Kind::Cures, 50), failure(kind)}, RealTime::Worse);
    EXPECT_FALSE(revert.verified || revert.recommended);
    EXPECT_THAT(revert.reason, HasSubstr("suite/failing"));
  }
  EXPECT_FALSE(judged({amount(Kind::Undecided, 99)}).verified);
}

TEST(Advice, RealTimeDecidesOnASlowdown) {
  const std::vector cure = {amount(Kind::Cures, 80)};
  EXPECT_FALSE(judged(cure, RealTime::NotWorse).recommended);
  EXPECT_FALSE(judged(cure, RealTime::Unclear).recommended);
  EXPECT_TRUE(judged(cure, RealTime::Unclear).verified);
  EXPECT_TRUE(judged(cure).recommended);
  EXPECT_THAT(whyNotLand(judged(cure)), HasSubstr("counts alone"));
  EXPECT_EQ(whyNotLand(judged(cure, RealTime::Worse)), "");
  EXPECT_FALSE(judged({cure[0], amount(Kind::Slows, 110, "run.time")}).recommended);
}

TEST(Advice, OnlyTheCureOfAFailureMayLandAtACost) {
  const Revert mending = judged({failure(Kind::Cures), amount(Kind::Slows, 200)});
  EXPECT_TRUE(mending.recommended);
  EXPECT_EQ(whyNotLand(mending), "");
  const Revert trade = judged({amount(Kind::Cures, 80), amount(Kind::Slows, 105)}, RealTime::Worse);
  EXPECT_TRUE(trade.recommended);
  EXPECT_THAT(whyNotLand(trade), HasSubstr("worse"));
}

TEST(Advice, LandingNeedsTheCulpritAloneAndTheWholeJobAtTheTip) {
  Revert revert = judged({failure(Kind::Cures)});
  revert.dependents = {"later"};
  EXPECT_THAT(whyNotLand(revert), HasSubstr("other commits"));
  revert.measuredWithout = {"other"};
  EXPECT_THAT(whyNotLand(revert), HasSubstr("another failure"));
  EXPECT_THAT(whyNotLand(judged({failure(Kind::Cures), failure(Kind::LeftOut)})),
              HasSubstr("could not be run"));
}

TEST(Advice, TrailersMatchByNameOrInFull) {
  EXPECT_TRUE(hasTrailer("Subject\n\n  no-auto-revert : yes\r\n\nMore", "No-Auto-Revert"));
  EXPECT_FALSE(hasTrailer("Explain No-Auto-Revert: a trailer", "No-Auto-Revert"));
  EXPECT_FALSE(hasTrailer("Subject\n\n> No-Auto-Revert: quoted", "No-Auto-Revert"));
  EXPECT_TRUE(hasTrailer("Subject\n\nAuto-Revert: No", "Auto-Revert: no"));
  EXPECT_FALSE(hasTrailer("Subject\n\nAuto-Revert: yes", "Auto-Revert: no"));
}

} // namespace
} // namespace nightjar
