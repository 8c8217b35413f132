#include "harness/config/executor.h"

#include <fmt/core.h>

namespace nightjar {
namespace {

SlurmNeeds readNeeds(const TomlTable& table, const SlurmNeeds& usual) {
  SlurmNeeds needs{.partition = table.text("partition", usual.partition),
                   .constraint =
                       table.text("constraint", table.has("partition") ? "" : usual.constraint),
                   .cpus = table.integer("cpus", usual.cpus, 0, 65535),
                   .options = table.has("options") ? table.texts("options") : usual.options};
  for (const std::string& option : needs.options) {
    if (!option.starts_with("--"))
      table.fail("options", fmt::format(R"(write sbatch's options in their long form, as in )"
                                        R"("--time=4:00:00"; "{}" is not)",
                                        option));
    const std::string name = option.substr(2, option.find('=') - 2);
    if (contains({"array", "chdir", "constraint", "cpus-per-task", "error", "exclude", "export",
                  "job-name", "nodes", "ntasks", "output", "oversubscribe", "partition", "requeue",
                  "wait", "wrap"},
                 name))
      table.fail("options", fmt::format("Nightjar decides --{} itself; use \"partition\", "
                                        "\"constraint\" and \"cpus\" to choose nodes",
                                        name));
  }
  return needs;
}

} // namespace

std::optional<SlurmSettings> readExecutor(const TomlTable& root) {
  const TomlTable table = root.table("slurm");
  table.allowOnly(
      {"partition", "constraint", "cpus", "options", "parallel_builds", "max_wait", "build"});
  table.table("build").allowOnly({"partition", "constraint", "cpus", "options"});
  SlurmSettings slurm{.measuring = readNeeds(table, {})};
  slurm.building = readNeeds(table.table("build"), slurm.measuring);
  slurm.parallelBuilds = table.integer("parallel_builds", slurm.parallelBuilds, 1, 100);
  slurm.waitSeconds = table.number("max_wait", slurm.waitSeconds, 1, 1e7);

  const std::string executor = root.text("executor", "local");
  if (executor != "local" && executor != "slurm")
    root.fail("executor", fmt::format("there is no executor \"{}\"{}", executor,
                                      suggestion(executor, {"local", "slurm"}, "executors")));
  return executor == "slurm" ? std::optional(slurm) : std::nullopt;
}

} // namespace nightjar
