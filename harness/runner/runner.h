// The one measuring path. A night, a comparison, a probe and a revert check all call measure(), and
// everything that it measures is stored.
//
// A Runner holds the state folder's lock for as long as it lives.
#pragma once

#include "harness/runner/plan.h"
#include "harness/store/regression_store.h"
#include "harness/store/run_store.h"
#include "harness/suite/suite.h"
#include "harness/support/places.h"
#include "harness/toolchain/compiler.h"

namespace nightjar {

class Catalogue;
class Cluster;
class Workbench;

/// The jobs and tests that a command is limited to; all of them if a list is empty.
struct Selection {
  Strings jobs;
  Strings tests;
};

class Runner {
public:
  /// Checks the selection and the suites' manifests before it touches the state folder.
  explicit Runner(Config config, const Selection& selection = {});
  ~Runner();

  const Config& config() const { return config_; }
  const Path& stateFolder() const { return stateFolder_; }
  Connection& database() { return database_; }
  RunStore& runs() { return runs_; }
  RegressionStore& regressions() { return regressions_; }

  /// The selected jobs; only those of one compiler if it is named.
  std::vector<const Job*> jobs(const std::string& compiler = "") const;
  /// Any job of the config, selected or not.
  const Job* findJob(const std::string& name) const;
  bool hasCompiler(const std::string& name) const;
  Compiler& compiler(const std::string& name);

  /// A job's selected programs, less those that are left out. The first call for a benchmark
  /// program or a CMake project may build the compiler's newest revision, to list the tests.
  Programs programs(const Job& job);
  /// All of them, selected or not.
  Programs allPrograms(const Job& job);
  const Program* findProgram(const Job& job, const std::string& test);
  /// The tests left out so far, and why.
  const std::map<std::string, std::string>& skipped() const;
  /// Those tests or whole suites of one job that are left out through a fault, such as a failed
  /// download or a missing lit, and not for want of a `cxx`.
  const std::map<std::string, std::string>& unavailable(const Job& job);

  /// Author, date and subject, which are stored on the way.
  Revision describe(const std::string& compiler, const std::string& revision);

  /// A hash of all but the revision that a result depends on. Results are compared only if each is
  /// in today's context, so a change of suite, flags or tools has the old revision measured again.
  std::string context(const std::string& revision, const Job& job, const Program& program);
  /// Something outside every context has changed: no stored result of the compiler is used again.
  void distrustResults(const std::string& compiler);

  /// The revision failed to build through a fault of this machine: neither this process nor the
  /// store remembers that it did.
  void forgetFailure(const std::string& compilerName, const std::string& revision);

  Results measure(const std::string& revision, const Job& job, const Programs& programs,
                  const Plan& plan);
  /// How many results were measured rather than found in the store.
  int measurements() const { return measurements_; }

private:
  Programs load(const Job& job, const Strings& only);
  const std::string& surroundings(const Job& job);
  const std::string& inputsKey(const Job& job, const Program& program);
  void measureBuilt(const Build& build, const Programs& programs, const Plan& plan, Run& run);

  Config config_;
  Selection selection_;
  Path stateFolder_;
  FileLock lock_;
  Connection database_;
  RunStore runs_;
  RegressionStore regressions_;

  /// Null for the local executor.
  std::unique_ptr<Cluster> cluster_;
  std::map<std::string, Compiler> compilers_;
  std::unique_ptr<Workbench> workbench_;
  std::unique_ptr<Catalogue> catalogue_;
  std::map<std::string, std::string> surroundings_;
  int measurements_ = 0;
};

Machine thisMachine();

} // namespace nightjar
