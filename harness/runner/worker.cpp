#include "harness/runner/worker.h"

#include "harness/runner/letter.h"
#include "harness/runner/runner.h"
#include "harness/slurm/allocation.h"
#include "harness/support/error.h"
#include "harness/support/interrupt.h"
#include "harness/support/parallel.h"
#include "harness/support/stopwatch.h"

#include <algorithm>
#include <cstdlib>

namespace nightjar {
namespace {

/// Slurm does not confine every job to its share of the node.
int processorsOfJob() {
  const char* given = std::getenv("SLURM_CPUS_ON_NODE");
  const double all = processorCount();
  return static_cast<int>(
      std::clamp(parseNumber(given == nullptr ? "" : given).value_or(all), 1.0, all));
}

void awaitWitness(const Witness& witness) {
  constexpr double patienceSeconds = 120;
  for (const Stopwatch waited; !witness.file.empty(); sleepFor(1)) {
    // Listing a folder makes the file system look at it again.
    listFolder(witness.file.parent_path().parent_path());
    listFolder(witness.file.parent_path());
    if (isFile(witness.file) && readFile(witness.file) == witness.text)
      return;
    if (waited.seconds() > patienceSeconds)
      throw Fault("{} is not here what it is on the machine that runs the night",
                  witness.file.string());
  }
}

class Worker {
public:
  Letter answer(Letter request, slurm::Mailbox& mailbox) {
    try {
      awaitWitness(request.witness);
      return request.recipe ? build(*request.recipe) : measure(request, mailbox);
    } catch (const std::runtime_error& error) {
      return {.problem = {{error.what(), dynamic_cast<const InputError*>(&error) != nullptr}}};
    }
  }

private:
  static Letter build(Command& recipe) {
    if (std::string& jobs = recipe.environment["JOBS"]; jobs.empty())
      jobs = std::to_string(processorsOfJob());
    recipe.environment.merge(inheritedEnvironment()); // What Slurm adds for the job.
    return {.report = run(recipe)};
  }

  Letter measure(Letter& request, slurm::Mailbox& mailbox) {
    if (request.settings.parallel == 0)
      request.settings.parallel = processorsOfJob();
    if (!workbench_)
      workbench_.emplace(request.settings);
    return {.measured =
                workbench_->measure(request.assignment.value(), [&](const std::string& key) {
                  mailbox.send(packLetter({.countKey = key}));
                  return unpackLetter(mailbox.receive([] {}).value()).count;
                })};
  }

  std::optional<Workbench> workbench_;
};

} // namespace

void workOnNode(const Path& folder) {
  const char* node = std::getenv("SLURMD_NODENAME");
  if (node == nullptr)
    throw InputError("this command is for the Slurm jobs that Nightjar submits itself");
  ScratchFolder::sweep();
  // How many processors a job may use says nothing about the node, so that part is left out.
  const std::string description = thisMachine().description;
  Worker worker;
  slurm::serveAllocation(folder, {node, description.substr(description.find(" x ") + 3)},
                         [&](const std::string& letter, slurm::Mailbox& mailbox) {
                           return packLetter(worker.answer(unpackLetter(letter), mailbox));
                         });
}

} // namespace nightjar
