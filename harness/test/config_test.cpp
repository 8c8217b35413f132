#include "harness/config/config.h"
#include "harness/suite/suite.h"
#include "harness/support/error.h"
#include "harness/support/places.h"

#include <gmock/gmock.h>

namespace nightjar {
namespace {

using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;

constexpr const char* compilerLines =
    "[compiler.clang]\nrevisions = [{ name = '19', cc = 'cc' }]\n";
constexpr const char* jobLines = "[[job]]\ncompiler = 'clang'\nsuites = ['core']\n";

class Files : public testing::Test {
protected:
  Config load(const std::string& text) {
    writeFile(folder() / "nightjar.toml", text);
    return loadConfig(folder() / "nightjar.toml");
  }

  Suite loadManifest(const std::string& text) {
    writeFile(folder() / "suite.toml", text);
    return loadSuite({folder(), "mine"}, folder());
  }

  template <typename Work>
  static std::string errorOf(Work work) {
    try {
      work();
    } catch (const InputError& error) {
      return error.what();
    }
    return "no error";
  }

  const Path& folder() const { return scratch_.path(); }

private:
  ScratchFolder scratch_;
};

TEST_F(Files, ConfigFillsInWhatIsLeftOut) {
  const Config config = load(std::string(compilerLines) + jobLines +
                             "flags = ['-O2']\n[cache]\nmax_size = '2 GiB'\n" +
                             "[compiler.mine]\nrepo = 'sub/..'\nbuild = 'make'\ncc = 'cc'\n");
  EXPECT_EQ(config.jobs.at(0).name, "clang-native-O2");
  EXPECT_EQ(config.compilers.at(1).repo, folder());
  EXPECT_EQ(config.cacheBytes, 2ULL << 30);
  EXPECT_DOUBLE_EQ(config.thresholds.instructions, 0.005);
}

TEST_F(Files, ConfigErrorsGiveFileLineAndCause) {
  const std::string valid = std::string(compilerLines) + jobLines;
  const std::vector<std::pair<std::string, std::string>> cases = {
      {valid + "falgs = []", R"(:6: unknown key "falgs" in [[job]]; did you mean "flags"?)"},
      {valid + "flags = '-O2'", R"(:6: "flags" must be a list of strings)"},
      {valid + "flags = ['-O2', 3]", R"(:6: "flags" must be a list of strings)"},
      {valid + "flags = ['-O2 -g']", R"(:6: "-O2 -g" would reach the compiler as one word)"},
      {valid + "flags = ['-DA=1 -1', '']", R"(:6: "flags" holds an empty flag)"},
      {valid + "[compiler.a]\nrepo = '.'\nbuild = 'b'\ncc = 'c'\npaths = ['../src']",
       R"(:10: "paths" are relative to the top)"},
      {valid + "target = 'arm6'",
       R"(:6: job names the target "arm6"; known targets: native, armv6)"},
      {valid + "name = 'open", ":6: "},
      {valid + "# caf\xE9", ":6: this line is not UTF-8"},
      {valid + jobLines, R"(:6: two jobs are named "clang-native")"},
      {valid + "[thresholds]\nsize = -1", R"(:7: "size" must be a number from)"},
      {valid + "[thresholds]\nsize = nan", R"(:7: "size" must be a number from)"},
      {valid + "[measure]\nrepeats = 1.5", R"(:7: "repeats" must be a whole number)"},
      {valid + "[cache]\nmax_size = 'big'", R"(:7: "max_size" must be a size)"},
      {valid + "[target.t]\npattern = 'cycles'", ":7: the pattern needs a group"},
      {valid + "[target.armv6]", R"(:6: "armv6" is a built-in target)"},
      {valid + "[compiler.a]\nrepo = 'gone'", ":7: the repository "},
      {valid + "[compiler.a]\nrepo = '.'", R"(:6: [compiler.a] lacks the key "build")"},
      {std::string(compilerLines) + "[[job]]\ncompiler = 'clnag'",
       R"(:4: job names the compiler "clnag"; known compilers: clang)"},
      {std::string(compilerLines) + "[[job]]\ncompiler = 'clang'\nsuites = ['cor']",
       R"(:5: "cor" is neither a shipped suite nor a folder; did you mean "core"?)"},
      {std::string(compilerLines) + "[job]", ":3: \"job\" must be a list of tables"},
      {"", ":1: there is no [[job]]"},
      {"\xFF\xFE", ":1: the file is UTF-16"},
  };
  for (const auto& [text, message] : cases)
    EXPECT_THAT(errorOf([&] { load(text); }), HasSubstr("nightjar.toml" + message));
}

TEST_F(Files, ManifestErrorsGiveFileLineAndCause) {
  writeFile(folder() / "a.c", "");
  const std::string valid = "[[program]]\nname = 'a'\nsources = ['a.c']\n";
  const std::vector<std::pair<std::string, std::string>> cases = {
      {valid + "expected = 'a'",
       R"(:4: unknown key "expected" in [[program]]; did you mean "expect"?)"},
      {valid + "expect = 'a.out'", R"(:4: "expect" names "a.out", but )"},
      {valid + "timeout = 0", R"(:4: "timeout" must be a number from)"},
      {valid + "uses = ['x']", ":4: there is no [source.x]"},
      {valid + valid, R"(:5: two programs are named "a")"},
      {valid + "[source.x]\nurl = 'u'\nsha256 = 'abc'", R"(:6: "sha256" must be 64)"},
      {"[[program]]\nname = 'a'", R"(:1: the program "a" needs sources)"},
  };
  for (const auto& [text, message] : cases)
    EXPECT_THAT(errorOf([&] { loadManifest(text); }), HasSubstr("suite.toml" + message));
}

TEST_F(Files, ProgramKeysFollowWhatTheProgramReads) {
  writeFile(folder() / "src/b.c", "#include \"../inc/a.h\"\n");
  writeFile(folder() / "src/a.c", "");
  writeFile(folder() / "src/skip.c", "");
  writeFile(folder() / "inc/a.h", "#  include <deep.h>\n#include \"../inc/a.h\"\n");
  writeFile(folder() / "other/deep.h", "");
  writeFile(folder() / "data", "");
  const auto program = [&] {
    return loadManifest("[[program]]\nname = 'p'\nsources = ['src/*.c']\nexclude = ['src/skip.c']\n"
                        "flags = ['-I', 'other']\nargs = ['data']\n")
        .programs.at(0);
  };
  const Program first = program();
  EXPECT_THAT(first.sources, ElementsAre("src/a.c", "src/b.c"));
  writeFile(folder() / "src/skip.c", "changed");
  EXPECT_EQ(program().compileKey, first.compileKey);
  writeFile(folder() / "other/deep.h", "changed");
  EXPECT_NE(program().compileKey, first.compileKey);
  EXPECT_EQ(program().runKey, first.runKey);
  writeFile(folder() / "data", "changed");
  EXPECT_NE(program().runKey, first.runKey);
}

TEST_F(Files, AListMakesOneProgramOfEachLine) {
  writeFile(folder() / "list", "# A comment.\none -DA -DB\r\n\ntwo\nbroken\n");
  const Suite suite =
      loadManifest("[source.made]\nprepare = 'test {name} != broken && echo {rest} >{name}.c'\n"
                   "[[program]]\nfor_each = 'list'\nuses = ['made']\nsources = ['made/{name}.c']\n"
                   "flags = ['-w', '{rest}']\n");
  ASSERT_EQ(suite.programs.size(), 2);
  EXPECT_THAT(suite.programs[0].flags, ElementsAre("-w", "-DA", "-DB"));
  EXPECT_EQ(readFile(suite.programs[0].folder / "made/one.c"), "-DA -DB\n");
  EXPECT_THAT(suite.programs[1].flags, ElementsAre("-w"));
  EXPECT_THAT(suite.programs[1].sources, ElementsAre("made/two.c"));
  EXPECT_TRUE(suite.skipped.contains("mine/broken"));
  EXPECT_THAT(checkSuite({folder(), "mine"}).programs,
              ElementsAre("mine/one", "mine/two", "mine/broken"));
  EXPECT_THAT(errorOf([&] { loadManifest("[[program]]\nfor_each = 'gone'"); }),
              HasSubstr(":2: there is no list"));
}

TEST(ShippedSuites, RealNamesItsFivePrograms) {
  EXPECT_THAT(checkSuite({shippedSuitesFolder() / "real", "real"}).programs,
              testing::UnorderedElementsAre(EndsWith("ethereal"), EndsWith("lua"),
                                            EndsWith("bzip2"), EndsWith("zlib"),
                                            EndsWith("sqlite")));
}

} // namespace
} // namespace nightjar
