#include "harness/suite/build_graph.h"
#include "harness/suite/includes.h"
#include "harness/suite/project.h"
#include "harness/suite/tree_key.h"
#include "harness/support/places.h"
#include "harness/toolchain/submodules.h"

#include <gmock/gmock.h>

namespace nightjar {
namespace {

using testing::ElementsAre;
using testing::UnorderedElementsAre;

TEST(BuildGraph, ReadsEscapesAndTheThreeKindsOfInput) {
  const BuildGraph graph("build a$ b.o: C_COMPILER__a_Release /c$:/a$ b.c || tool\n"
                         "  FLAGS = -O2\n"
                         "build tool | ${cmake_ninja_workdir}tool: CUSTOM_COMMAND\n"
                         "build lib.a: CXX_STATIC_LIBRARY_LINKER__lib_Release\n"
                         "build a: C_EXECUTABLE_LINKER__a_Release a$ b.o | lib.a || tool\n"
                         "build sub/all: phony a\n"
                         "build all: phony sub/all lib.a\n");
  EXPECT_THAT(graph.maker("a b.o")->inputs, ElementsAre("/c:/a b.c"));
  EXPECT_TRUE(graph.maker("a")->linksExecutable());
  EXPECT_EQ(graph.closure({"a"}, BuildGraph::Reach::Contents).size(), 3);
  EXPECT_EQ(graph.closure({"a"}, BuildGraph::Reach::Predecessors).size(), 4);
  EXPECT_THAT(graph.filesOf("all"), UnorderedElementsAre("a", "lib.a"));
}

TEST(Project, AGlobMatchesTestsAndTheirFolders) {
  EXPECT_TRUE(matchesTest({"Single*/"}, "SingleSource/Misc/pi"));
  EXPECT_TRUE(matchesTest({"*/pi"}, "SingleSource/Misc/pi"));
  EXPECT_FALSE(matchesTest({"Single"}, "SingleSource/Misc/pi"));
}

TEST(TreeKey, FollowsContentsButNotLitter) {
  const ScratchFolder scratch;
  const Path tree = scratch.path() / "tree";
  const Path state = tree / "state";
  writeFile(tree / "a/file", "one");
  fs::create_directory_symlink(tree, tree / "a/loop");
  const std::string key = treeKey(tree, state);
  writeFile(tree / ".git/HEAD", "");
  writeFile(tree / "build/CMakeCache.txt", "");
  writeFile(tree / "a/file", "one");
  EXPECT_EQ(treeKey(tree, state), key);
  writeFile(tree / "a/file", "two");
  EXPECT_NE(treeKey(tree, state), key);
}

TEST(Includes, TheJobsFlagsBringInHeadersAndLibraries) {
  const ScratchFolder scratch;
  writeFile(scratch.path() / "a.c", "#include <one.h>\n");
  writeFile(scratch.path() / "inc/one.h", "#include \"two.h\"\n");
  for (const char* file : {"inc/two.h", "inc/forced.h", "inc/unused.h", "lib/libx.a"})
    writeFile(scratch.path() / file, "");
  const Program program{.folder = scratch.path(), .sources = {"a.c"}, .libraries = {"x"}};
  EXPECT_THAT(filesRead(program), ElementsAre("a.c"));
  EXPECT_THAT(filesRead(program, {"-isystem", "inc", "-include", "forced.h", "-Llib"}),
              UnorderedElementsAre("a.c", "inc/one.h", "inc/two.h", "inc/forced.h", "lib/libx.a"));
}

TEST(Submodules, UrlsAreRelativeToAnyKindOfOrigin) {
  EXPECT_EQ(resolveSubmoduleUrl("https://example.org/a/b.git", "../c.git"),
            "https://example.org/a/c.git");
  EXPECT_EQ(resolveSubmoduleUrl("https://example.org/a/b/", "../../c/d"),
            "https://example.org/c/d");
  EXPECT_EQ(resolveSubmoduleUrl("git@example.org:b.git", "../c.git"), "git@example.org:c.git");
  EXPECT_EQ(resolveSubmoduleUrl("/src/a", "./b"), "/src/a/b");
  EXPECT_EQ(resolveSubmoduleUrl("/src/a", "ssh://example.org/b"), "ssh://example.org/b");
}

} // namespace
} // namespace nightjar
