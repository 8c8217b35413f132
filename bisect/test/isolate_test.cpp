#include "bisect/explain/isolate.h"

#include <gmock/gmock.h>

#include <algorithm>

namespace nightjar::explain {
namespace {

using testing::ElementsAre;

bool has(const Parts& parts, std::size_t part) {
  return std::ranges::binary_search(parts, part);
}

TEST(Isolate, FindsOneOfManyByHalving) {
  for (std::size_t wrong = 0; wrong < 256; ++wrong) {
    int mixes = 0;
    const auto found = isolate(256, [&](const Parts& bad) {
      ++mixes;
      return showing(has(bad, wrong));
    });
    ASSERT_TRUE(found);
    EXPECT_THAT(found->parts, ElementsAre(wrong));
    EXPECT_LE(mixes, 8 + 4);
  }
}

TEST(Isolate, FindsPartsThatFailOnlyTogether) {
  const auto found =
      isolate(40, [](const Parts& bad) { return showing(has(bad, 3) && has(bad, 31)); });
  EXPECT_THAT(found.value().parts, ElementsAre(3, 31));
}

TEST(Isolate, FindsEachOfSeveralThatFailAlone) {
  const auto found =
      isolate(40, [](const Parts& bad) { return showing(has(bad, 3) || has(bad, 31)); });
  EXPECT_THAT(found.value().parts, ElementsAre(3, 31));
}

// As two functions do for which the compilers chose different ways to pass arguments.
TEST(Isolate, DoesNotBlamePartsThatOnlyCannotBeSeparated) {
  for (std::size_t wrong = 0; wrong < 12; ++wrong) {
    for (std::size_t caller = 0; caller < 12; ++caller) {
      for (std::size_t callee = 0; callee < caller; ++callee) {
        const auto found = isolate(12, [&](const Parts& bad) {
          return showing(has(bad, wrong) || has(bad, caller) != has(bad, callee));
        });
        const bool involved = wrong == caller || wrong == callee;
        EXPECT_EQ(found.value().parts, (involved ? Parts{callee, caller} : Parts{wrong}));
      }
    }
  }
}

TEST(Isolate, SaysWhenManyOthersFailToo) {
  const auto found = isolate(40, [](const Parts& bad) { return showing(!bad.empty()); });
  EXPECT_EQ(found.value().parts.size(), 1U);
  EXPECT_FALSE(found.value().cures);
}

TEST(Isolate, FindsNothingUnlessTheEndsDiffer) {
  for (const Showing always : {Showing::Absent, Showing::Present, Showing::Unclear})
    EXPECT_FALSE(isolate(5, [&](const Parts&) { return always; }));
}

TEST(Isolate, DropsWhatDoesNotShowAgain) {
  int shown = 0;
  const auto once = [&](const Parts& bad) { return showing(bad.size() == 1 && ++shown == 1); };
  EXPECT_FALSE(isolate(1, once, 1));
}

TEST(Halve, StepsRoundWhatIsUnclear) {
  for (std::size_t first = 1; first <= 100; ++first) {
    const auto [absent, present] = halve(0, 100, [&](std::size_t at) {
      return at >= 48 && at <= 52 ? Showing::Unclear : showing(at >= first);
    });
    const bool hidden = first >= 48 && first <= 53;
    EXPECT_LT(absent, first);
    EXPECT_GE(present, first);
    EXPECT_EQ(present - absent == 1, !hidden) << first;
  }
}

} // namespace
} // namespace nightjar::explain
