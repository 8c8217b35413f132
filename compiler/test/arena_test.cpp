#include "compiler/support/arena.h"

#include <gtest/gtest.h>

namespace nj {
namespace {

TEST(Arena, KeepsObjectsApartAndReusesItsMemory) {
  Arena arena;
  int* first = arena.make<int>();
  *first = 1;
  int* large = arena.make<int>(100'000);
  std::fill_n(large, 100'000, 2);
  EXPECT_EQ(*first, 1);
  arena.reset();
  EXPECT_EQ(arena.make<int>(), first);
}

} // namespace
} // namespace nj
