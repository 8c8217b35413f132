#include "harness/config/pattern.h"
#include "harness/measure/execution.h"
#include "harness/suite/debian.h"
#include "harness/support/process.h"
#include "harness/support/text.h"
#include "harness/support/tools.h"

#include <gmock/gmock.h>

namespace nightjar {
namespace {

using testing::ElementsAre;
using testing::Optional;

TEST(Text, MissingToolsAreFoundInMessages) {
  for (const char* message :
       {"sh: 1: clang-99: not found", "b.sh: line 2: clang-99: command not found",
        "make[1]: clang-99: No such file or directory",
        "/usr/bin/env: 'clang-99': No such file or directory",
        "gcc: fatal error: cannot execute 'clang-99': execvp: No such file or directory"})
    EXPECT_EQ(adviceOnMissingTool(message),
              "\nclang-99 is missing; install the Debian package clang-99");
  for (const char* message : {"", "cat: notes: No such file or directory", "sh: 1: ./x: not found"})
    EXPECT_EQ(adviceOnMissingTool(message), "");
}

TEST(Text, MismatchesThatCannotBeSeenAreNamed) {
  EXPECT_THAT(describeMismatch("a", "a\n"), testing::HasSubstr("line break"));
  EXPECT_THAT(describeMismatch("\xFF\xFEx", "x"), testing::HasSubstr("UTF-16"));
}

TEST(Text, QuotedWordsComeBackFromARealShellUnchanged) {
  const Strings words = {"", "a b", "it's", "$(id)", "`id`", "*", "\\", "line\nbreak", "é", "~"};
  const Outcome outcome = run({.words = shell("printf '%s|' " + shellJoin(words))});
  EXPECT_EQ(outcome.output, join(words, "|") + "|");
}

TEST(Text, SplitsOnlyCommandsThatNeedNoShell) {
  EXPECT_THAT(shellSplit(R"( qemu  -L 'a b'c "" )"),
              Optional(ElementsAre("qemu", "-L", "a bc", "")));
  for (const char* command : {"a | b", "a $X", "a \"$X\"", "a 'open", "a > b"})
    EXPECT_EQ(shellSplit(command), std::nullopt) << command;
}

TEST(Text, ReplacesWhatIsNotUtf8) {
  EXPECT_EQ(toUtf8("é€😀"), "é€😀");
  EXPECT_EQ(toUtf8(std::string("a\0b", 3)), "a\uFFFDb");
  EXPECT_EQ(toUtf8("\xC0\xAF"), "\uFFFD\uFFFD");
  EXPECT_EQ(toUtf8("\xED\xA0\x80"), "\uFFFD\uFFFD\uFFFD");
  EXPECT_EQ(toUtf8("\xE2\x82"), "\uFFFD\uFFFD");
  EXPECT_EQ(printable("a\033[31m\xC2\x9B\tb\r\n"), "a?[31m?\tb\n");
}

TEST(Text, NumbersAreWholeAndFinite) {
  EXPECT_EQ(parseNumber("+1.5e3"), 1500);
  for (const char* text : {"", "1,5", "1.5 s", "nan", "inf"})
    EXPECT_EQ(parseNumber(text), std::nullopt) << text;
}

TEST(Output, MismatchNamesTheFirstLineThatDiffers) {
  EXPECT_EQ(describeMismatch("a\nb\n", "a\nb\n"), "");
  EXPECT_EQ(describeMismatch("\xEF\xBB\xBF"
                             "a\r\nb\r\n",
                             "a\nb\n"),
            "");
  EXPECT_EQ(describeMismatch("a\nb 1\n", "a\nb 2\n"), R"(line 2: expected "b 1", got "b 2")");
  EXPECT_EQ(describeMismatch("a\nb\n", "a\n"),
            R"(line 2: expected "b", got the end of the output)");
  EXPECT_NE(describeMismatch("a\n", "a\r\n"), "");
}

TEST(Output, PatternTakesItsLinesOut) {
  std::string output = "one\ncycles: 7\ntwo\ncycles: 12\r\n";
  EXPECT_EQ(extractMetric(R"(^cycles: (\d+)$)", output), 12);
  EXPECT_EQ(output, "one\ntwo\n");
  EXPECT_EQ(extractMetric(R"(cycles: (\d+))", output), std::nullopt);
}

TEST(Debian, SourceEntriesFollowTheMachinesOwnArchive) {
  EXPECT_EQ(sourceEntriesOfList("# deb http://a.example/d bookworm main\n"
                                "deb [signed-by=/k] http://a.example/d bookworm main # note\n"
                                "deb http://b.example/apt other main\n",
                                "bookworm"),
            "deb-src [signed-by=/k] http://a.example/d bookworm main\n");
  EXPECT_EQ(sourceEntriesOfStanzas("Types: deb\nURIs: http://b.example\nSuites: other\n\n"
                                   "Types: deb deb-src\n# note\nSuites: bookworm\nComponents: main",
                                   "bookworm"),
            "Types: deb-src\nSuites: bookworm\nComponents: main\n\n");
}

} // namespace
} // namespace nightjar
