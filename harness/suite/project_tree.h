// A CMake project, configured in a scratch folder with one build of a compiler for one job.
//
// lit knows the tests and Ninja the executables, and nothing joins the two. A test's own executable
// is the one with its name, as in llvm-test-suite, or else those that its file mentions. What `all`
// builds and no test owns, such as a tool that compares outputs, is built once for all tests.
#pragma once

#include "harness/measure/driver.h"
#include "harness/suite/build_graph.h"
#include "harness/suite/lit.h"
#include "harness/support/places.h"

namespace nightjar {

class ProjectTree {
public:
  struct Object {
    /// From the project's folder, and from the build folder.
    std::string source;
    std::string file;
  };

  struct Test {
    LitEntry entry;
    /// From the build folder. None if we cannot tell what the test runs.
    Strings executables;
    /// The other executables that it mentions.
    Strings tools;
    std::vector<Object> objects;
    bool needsCxx = false;
  };

  /// Configures the project that `whole` stands for, and lists its tests.
  ProjectTree(const Program& whole, const Build& build, const Job& job, double compileTimeout);

  /// Why there are no tests; its status is Pass if there are.
  const Driver::Step& failure() const { return failure_; }
  /// Whether it failed because the compiler cannot build even an empty program.
  bool compilerIsBroken() const { return compilerIsBroken_; }
  /// By name.
  const std::map<std::string, Test>& tests() const { return tests_; }
  const Path& folder() const { return folder_; }
  const Lit& lit() const { return lit_; }

  /// Has build() compile the test's own files again.
  void discard(const Test& test);
  /// Builds what the test needs and is not yet there.
  Driver::Step build(const Test& test, unsigned threads);
  /// How long the last compile of each object took.
  std::map<std::string, double> compileSeconds() const;
  std::optional<Count> countCompile(const Object& object, const Counter& counter) const;
  /// All that have been built, the tools too.
  Strings builtExecutables() const;

private:
  Command command(Strings words, double calls) const;
  Outcome ninja(const Strings& goals, unsigned threads, bool keepGoing) const;
  Strings cmakeWords(const Build& build, const Job& job) const;
  std::vector<LitEntry> listTests();
  Test describe(LitEntry entry, const std::multimap<std::string, std::string>& byName) const;
  Strings sharedGoals() const;

  ScratchFolder scratch_;
  Path folder_;
  Program whole_;
  Path source_;
  Target target_;
  Environment environment_;
  double compileTimeout_;
  Lit lit_;
  BuildGraph graph_;
  Driver::Step failure_;
  std::map<std::string, Test> tests_;
  std::set<std::string> built_;
  bool compilerIsBroken_ = false;
  bool builtShared_ = false;
};

} // namespace nightjar
