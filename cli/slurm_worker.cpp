#include "cli/commands.h"
#include "harness/runner/worker.h"

namespace nightjar::cli {
namespace {

std::string folder;

int work(const Options& /*options*/) {
  workOnNode(folder);
  return exitDone;
}

void declare(const Command& root) {
  root.add("slurm-worker", "What Nightjar's own Slurm jobs run", work,
           "nightjar slurm-worker FOLDER")
      .hide()
      .option("FOLDER", folder, "TEXT", "Where the night leaves its requests")
      .required();
}

const Declaration declaration(900, declare);

} // namespace
} // namespace nightjar::cli
