// The CMake projects that were configured last, so that another sample of a revision, or a turn
// between two revisions, costs no configuring and no compile.
#pragma once

#include "harness/suite/project_tree.h"

#include <list>

namespace nightjar {

class ProjectTrees {
public:
  explicit ProjectTrees(double compileTimeout) : compileTimeout_(compileTimeout) {}

  /// Valid until the next call.
  ProjectTree& get(const Program& program, const Build& build, const Job& job,
                   const std::string& inputsKey);
  void clear() { trees_.clear(); }

  /// Throws a Fault unless it is the compiler that keeps the tree from being configured.
  void blameCompiler(const ProjectTree& tree, const Program& program) const;

private:
  double compileTimeout_;
  std::list<std::pair<std::string, std::unique_ptr<ProjectTree>>> trees_;
};

/// This machine's `cc` and `c++`, for a second opinion. Either may be missing.
Build hostCompiler();

} // namespace nightjar
