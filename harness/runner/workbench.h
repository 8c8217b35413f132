// Compiles, counts and times programs on the machine where it stands: the one that runs the night,
// or a Slurm node. It knows no database and no git.
#pragma once

#include "harness/runner/project_trees.h"
#include "harness/runner/setting.h"

#include <deque>

namespace nightjar {

struct Compiled;

/// Some programs of a job, to be measured with one build of its compiler.
struct Assignment {
  Job job;
  Build build;
  Plan plan;
  /// As in SessionSetting.
  std::string title;
  std::string countContext;
  std::vector<Program> programs;
  /// By test; see Catalogue::inputsKey().
  std::map<std::string, std::string> inputsKeys;
};

class Workbench {
public:
  explicit Workbench(const MeasureSettings& settings)
      : settings_(settings), trees_(settings.compileTimeout) {}

  /// Throws a Fault if the target's programs could not be run or counted as the plan wants.
  void requireTools(const Target& target, const Plan& plan);
  Measured measure(const Assignment& assignment, const CountFinder& findCount);
  ProjectTrees& trees() { return trees_; }

private:
  const Counter& counterFor(const Strings& emulator);
  Measured measureCompiled(const SessionSetting& setting, const Assignment& assignment,
                           const Programs& programs);

  MeasureSettings settings_;
  ProjectTrees trees_;
  std::map<Strings, std::unique_ptr<Counter>> counters_;
  /// Recent executables by compiler, job and sources, so that another sample costs no compile.
  std::deque<std::pair<std::string, std::shared_ptr<Compiled>>> compiled_;
};

} // namespace nightjar
