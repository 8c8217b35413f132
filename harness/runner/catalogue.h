// The tests of each job.
//
// A manifest names plain programs, but which benchmarks a program has, or which tests a CMake
// project, shows only once it is built or configured, and may depend on the target and the flags.
// So the job's newest compiler is asked, once: the list is kept in the state folder until the suite
// or the job changes. If that compiler is too broken to answer, the host's stands in, since that is
// just the night on which the tests are needed.
#pragma once

#include "harness/runner/project_trees.h"
#include "harness/suite/suite.h"
#include "harness/toolchain/compiler.h"

namespace nightjar {

class Catalogue {
public:
  Catalogue(Path stateFolder, double compileTimeout, ProjectTrees& trees)
      : stateFolder_(std::move(stateFolder)), compileTimeout_(compileTimeout), trees_(trees) {}

  /// With `only`, just the tests that it selects. They live as long as the catalogue.
  Programs load(const Job& job, Compiler& compiler, const Strings& only);
  /// The tests left out so far, and why.
  const std::map<std::string, std::string>& skipped() const { return skipped_; }

  /// Those of one job that are left out through a fault, and not for want of a `cxx`.
  const std::map<std::string, std::string>& unavailable(const Job& job) {
    return unavailable_[job.name];
  }

  /// A hash of the files that a program reads only because of the job or the machine: headers and
  /// libraries that the job's flags bring in, and C++'s library. Empty if there are none.
  const std::string& inputsKey(const Job& job, const CompilerConfig& compiler,
                               const Program& program);

private:
  struct Member {
    std::string name;
    bool needsCxx = false;
  };
  using Members = std::vector<Member>;

  std::vector<Program> expand(const Job& job, Compiler& compiler, Program whole);
  Members membersOf(const Job& job, Compiler& compiler, const Program& whole,
                    const Program& forHost);
  Members list(const Job& job, const Build& build, const Program& whole, const std::string& key,
               std::string& problem);
  void leaveOut(const Job& job, const std::string& test, const std::string& cause);
  void leaveOutCxx(const Strings& tests, const CompilerConfig& compiler);

  Path stateFolder_;
  double compileTimeout_;
  ProjectTrees& trees_;
  std::map<std::pair<Path, Strings>, Suite> suites_;
  /// By job and test.
  std::map<std::pair<std::string, std::string>, std::vector<Program>> expanded_;
  std::map<std::string, std::string> inputsKeys_;
  std::map<std::string, std::string> skipped_;
  std::map<std::string, std::map<std::string, std::string>> unavailable_;
};

} // namespace nightjar
