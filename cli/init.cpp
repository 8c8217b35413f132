#include "cli/commands.h"
#include "harness/config/starter.h"
#include "harness/formats/json_report.h"
#include "harness/support/error.h"

namespace nightjar::cli {
namespace {

bool force = false;

int init(const Options& options) {
  if (isFolder(options.config))
    throw InputError("{} is a folder; name a file in it", options.config);
  if (fs::exists(options.config) && !force)
    throw InputError("{} exists already; add --force to replace it", options.config);
  writeFile(options.config, starterConfig());
  print(options.json ? objectJson({{"config", absolutePath(options.config)}})
                     : fmt::format("Wrote {}. Edit it, check it with `nightjar doctor`, then run "
                                   "`nightjar nightly`.\n",
                                   printable(options.config)));
  return exitDone;
}

void declare(const Command& root) {
  root.add("init", "Write a first config", init, "nightjar init")
      .flag("--force", force, "Replace a config that exists");
}

const Declaration declaration(210, declare);

} // namespace
} // namespace nightjar::cli
