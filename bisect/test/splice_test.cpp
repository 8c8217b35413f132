// Splices and disassembles what real compilers make.
#include "bisect/explain/disassembly.h"
#include "bisect/explain/line_diff.h"
#include "bisect/explain/obstacle.h"
#include "bisect/explain/splice.h"
#include "harness/support/places.h"
#include "harness/support/process.h"

#include <gmock/gmock.h>

#include <algorithm>

namespace nightjar::explain {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

struct Toolchain {
  Strings compiler;
  Strings emulator;
  std::string triple;
};

void PrintTo(const Toolchain& toolchain, std::ostream* stream) {
  *stream << join(toolchain.compiler, " ");
}

/// Each function tells from which object it came, and all of them count in one static variable.
constexpr const char* telling = R"(
int printf(const char*, ...);
static int calls;
#define APART __attribute__((noinline))
#if SIDE == 2
APART static int moves(void) { return printf("moved %d\n", calls++); }
int (*volatile keeps)(void) = moves;
#endif
APART static void inner(void) { printf("inner %d %d\n", SIDE, ++calls); }
APART static void outer(void) { inner(); printf("outer %d %d\n", SIDE, ++calls); }
APART int same(int n) { while (n-- > 0) calls += printf("%s", n % 2 ? "" : "."); return calls; }
int main(int count, char** words) { outer(); inner(); return same(count) - 4; }
)";

class Objects : public testing::Test {
protected:
  Path compile(Strings words, const std::string& source, Side side) const {
    Path object = scratch_.path() / (std::string(nameOf(side)) + ".o");
    append(words, {side == Side::Good ? "-DSIDE=1" : "-DSIDE=2", "-c", "-", "-o", object});
    runChecked({.words = words, .input = source}, "compile");
    return object;
  }

  Sides<std::string> compileBoth(const Strings& words, const std::string& source) const {
    return {readFile(compile(words, source, Side::Good)),
            readFile(compile(words, source, Side::Bad))};
  }

  std::string runMix(const Splice& splice, const std::string& badFunction, Strings linker,
                     Strings emulator = {}) const {
    Parts bad;
    for (std::size_t i = 0; i < splice.units().size(); ++i)
      if (contains(splice.units()[i].functions, badFunction))
        bad.push_back(i);
    const Sides<std::string> mixed = splice.mix(bad);
    writeFile(scratch_.path() / "one.o", mixed.good);
    writeFile(scratch_.path() / "two.o", mixed.bad);
    append(linker, {"one.o", "two.o", "-o", "mix"});
    runChecked({.words = linker, .folder = scratch_.path()}, "link");
    emulator.push_back(scratch_.path() / "mix");
    return runChecked({.words = emulator}, "run the mix");
  }

  ScratchFolder scratch_;
};

class EachToolchain : public Objects, public testing::WithParamInterface<Toolchain> {
protected:
  static Strings compiler() {
    Strings words = GetParam().compiler;
    append(words, {"-x", "c"});
    return words;
  }
};

TEST_P(EachToolchain, TakesOneStaticFunctionFromTheOtherObject) {
  const Splice splice(compileBoth(compiler(), telling));
  EXPECT_EQ(runMix(splice, "inner", GetParam().compiler, GetParam().emulator),
            "inner 2 1\nouter 1 2\ninner 2 3\n.");
  EXPECT_EQ(runMix(splice, "outer", GetParam().compiler, GetParam().emulator),
            "inner 1 1\nouter 2 2\ninner 1 3\n.");
}

TEST_P(EachToolchain, ShowsNoDifferenceInCodeThatOnlyMoved) {
  const Sides<Path> objects = {compile(compiler(), telling, Side::Good),
                               compile(compiler(), telling, Side::Bad)};
  Disassembler disassembler(GetParam().triple);
  const auto linesOf = [&](const std::string& function) {
    return nameLabels({disassembler.listing(objects.good, function),
                       disassembler.listing(objects.bad, function)});
  };
  const Sides<Strings> same = linesOf("same");
  EXPECT_THAT(join(same.good, "\n"), HasSubstr("printf"));
  EXPECT_THAT(same.good, testing::Contains("L1:"));
  EXPECT_EQ(unifiedDiff(same.good, same.bad), "");
  const Sides<Strings> inner = linesOf("inner");
  EXPECT_EQ(findHunks(inner.good, inner.bad).size(), 1U);
}

const Toolchain toolchains[] = {
    {{"gcc", "-O1", "-falign-loops=32"}},
    {{"clang-19", "-O1", "-ffunction-sections", "-fdata-sections"}},
    {{"arm-linux-gnueabi-gcc", "-O1", "-static"}, {"qemu-arm"}, "arm-linux-gnueabi"},
    {{"clang-19", "--target=aarch64-linux-gnu", "-O1", "-static", "-fuse-ld=lld"},
     {"qemu-aarch64"},
     "read-by-llvm"},
    {{"mips64el-linux-gnuabi64-gcc", "-O1", "-static", "-ffunction-sections", "-fdata-sections"},
     {"qemu-mips64el"},
     "mips64el-linux-gnuabi64"},
};

INSTANTIATE_TEST_SUITE_P(Splice, EachToolchain, testing::ValuesIn(toolchains));

TEST_F(Objects, CxxKeepsOneConstructorRunAndItsExceptions) {
  const Splice splice(
      compileBoth({"g++", "-O2", "-ffunction-sections", "-fdata-sections", "-x", "c++"}, R"(
      extern "C" int printf(const char*, ...);
      static thread_local int depth = printf("start\n");
      static int made = printf("made\n");
      template <int n> __attribute__((noinline)) int count() { static int c; return c += SIDE; }
      struct Guard { ~Guard() { printf("unwound %d\n", SIDE); } };
      extern "C" __attribute__((noinline)) void fail(int n) { Guard g; if (n) throw n * SIDE + depth++; }
      int main(int n, char**) {
        try { fail(n); } catch (int caught) { printf("%d %d %d\n", caught, depth, count<1>()); }
      })"));
  EXPECT_EQ(runMix(splice, "fail", {"g++"}), "made\nstart\nunwound 2\n8 7 1\n");
  EXPECT_EQ(runMix(splice, "_Z5countILi1EEiv", {"g++"}), "made\nstart\nunwound 1\n7 7 2\n");
}

TEST_F(Objects, UsersOfAVariableThatDiffersInShapeStayTogether) {
  const Splice splice(compileBoth({"gcc", "-ffunction-sections", "-fdata-sections", "-x", "c"}, R"(
      static int state[SIDE];
      void put(int n) { state[SIDE - 1] = n; }
      int get(void) { return state[SIDE - 1]; }
      int other(void) { return SIDE; })"));
  ASSERT_EQ(splice.units().size(), 2U);
  EXPECT_THAT(splice.units()[0].functions, ElementsAre("put", "get"));
  EXPECT_THAT(splice.units()[1].functions, ElementsAre("other"));
}

TEST_F(Objects, ADamagedObjectIsAnObstacle) {
  const Sides<std::string> whole = compileBoth({"gcc", "-x", "c"}, telling);
  for (std::size_t length = 0; length < whole.bad.size(); length += 97)
    EXPECT_THROW(Splice({whole.good, whole.bad.substr(0, length)}), Obstacle);
}

} // namespace
} // namespace nightjar::explain
