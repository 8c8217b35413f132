#include "bisect/explain/pass_log.h"
#include "harness/support/places.h"
#include "harness/support/process.h"

#include <gmock/gmock.h>

#include <set>

namespace nightjar::explain {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::Key;
using testing::Not;

constexpr const char* loop =
    "int sum(int* a, int n) { int s = 0; while (n--) s += a[n]; return s; }";

std::string messagesOf(Strings words, const std::string& source) {
  const ScratchFolder scratch;
  append(words, {"-c", "-x", "c", "-", "-o", "out.o"});
  run({.words = words,
       .folder = scratch.path(),
       .input = source,
       .logFile = scratch.path() / "log"});
  return readFile(scratch.path() / "log");
}

TEST(PassLog, ListsClangsPassesWithTheirFunctions) {
  const std::vector<PassRun> runs =
      readPassRuns(messagesOf({"clang-19", "-O2", "-mllvm", "-opt-bisect-limit=9999"}, loop));
  std::set<std::string> functions;
  Strings keys;
  for (const PassRun& each : runs) {
    functions.insert(each.function);
    keys.push_back(each.key());
  }
  EXPECT_THAT(functions, ElementsAre("", "sum"));
  EXPECT_THAT(keys, Contains(PassRun{"licm", "sum"}.key()));
  EXPECT_EQ(
      readPassRuns(messagesOf({"clang-19", "-O2", "-mllvm", "-opt-bisect-limit=7"}, loop)).size(),
      7U);
}

TEST(PassLog, ReadsClangsTimesWithoutTheirSums) {
  const auto times = readPassTimes(messagesOf({"clang-19", "-O2", "-ftime-report"}, loop));
  EXPECT_THAT(times, Contains(Key("InstCombinePass")));
  EXPECT_THAT(times, Contains(Key("Greedy Register Allocator")));
  EXPECT_THAT(times, Not(Contains(Key("Total"))));
  EXPECT_THAT(times, Not(Contains(Key("Code Generation Time"))));
}

TEST(PassLog, ReadsGccsTimes) {
  const auto times =
      readPassTimes(" phase parsing  :   0.50 ( 50%)   0.03 ( 75%)   0.07 ( 39%)   622k ( 28%)\n"
                    " tree PRE       :   0.25 ( 25%)   0.50 ( 25%)   0.90 ( 22%)   206k (  9%)\n"
                    " TOTAL          :   1.00          0.04          0.18         2212k\n");
  EXPECT_THAT(times, ElementsAre(std::pair("tree PRE", 0.75)));
}

TEST(PassLog, FindsWhereClangCrashed) {
  const std::string messages =
      messagesOf({"clang-19", "-fno-crash-diagnostics"},
                 "void boom(void) {\n#pragma clang __debug llvm_fatal_error\n}");
  EXPECT_EQ(readCrashPlace(messages).function, "boom");
  EXPECT_THAT(readFailureMarks(messages),
              ElementsAre("error in backend: #pragma clang __debug llvm_fatal_error"));

  const PassRun place =
      readCrashPlace("3.\tRunning pass 'Function Pass Manager' on module 'a.c'.\n"
                     "4.\tRunning pass 'Machine code sinking' on function '@f'\n");
  EXPECT_EQ(place.pass, "Machine code sinking");
  EXPECT_EQ(place.function, "f");
}

TEST(PassLog, FindsWhereGccCrashed) {
  const std::string messages = "a.c: In function 'warns':\na.c:1:1: warning: unused\n"
                               "during RTL pass: combine\na.c: In function 'dies':\n"
                               "a.c:9:1: internal compiler error: in simplify, at combine.cc:12\n";
  EXPECT_EQ(readCrashPlace(messages).pass, "combine");
  EXPECT_EQ(readCrashPlace(messages).function, "dies");
  EXPECT_THAT(readFailureMarks(messages),
              ElementsAre("internal compiler error: in simplify, at combine.cc:12", "combine"));
}

} // namespace
} // namespace nightjar::explain
