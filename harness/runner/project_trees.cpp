#include "harness/runner/project_trees.h"

#include "harness/suite/project.h"
#include "harness/support/error.h"
#include "harness/support/hash.h"
#include "harness/support/tools.h"
#include "harness/toolchain/surroundings.h"

#include <algorithm>

namespace nightjar {

ProjectTree& ProjectTrees::get(const Program& program, const Build& build, const Job& job,
                               const std::string& inputsKey) {
  constexpr std::size_t keptTrees = 6;
  const std::string key =
      hashOf(build.identity, build.cc.string(), job.name, program.compileKey, inputsKey);
  const auto kept = std::ranges::find(trees_, key, &decltype(trees_)::value_type::first);
  if (kept != trees_.end())
    trees_.splice(trees_.begin(), trees_, kept);
  else
    trees_.emplace_front(key, std::make_unique<ProjectTree>(program, build, job, compileTimeout_));
  if (trees_.size() > keptTrees)
    trees_.pop_back();
  return *trees_.front().second;
}

void ProjectTrees::blameCompiler(const ProjectTree& tree, const Program& program) const {
  if (tree.failure().status == Status::Pass || tree.compilerIsBroken())
    return;
  const Build host = hostCompiler();
  if (host.cc.empty() ||
      ProjectTree(program, host, {.target = builtInTargets().front()}, compileTimeout_)
          .tests()
          .empty())
    throw Fault("{} fails with the host's compiler too, so this machine or the project is at "
                "fault; {}",
                program.project->source.string(), tree.failure().detail);
}

Build hostCompiler() {
  return {.cc = findTool("cc").value_or(""),
          .cxx = findTool("c++").value_or(""),
          .environment = compilerEnvironment({})};
}

} // namespace nightjar
