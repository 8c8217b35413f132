#include "bisect/night/queue.h"
#include "cli/commands.h"
#include "harness/formats/json_report.h"

#include <fmt/core.h>

namespace nightjar::cli {
namespace {

bool follow = false;

int workOff(const Options& options) {
  std::vector<WorkRequest> ended;
  bool failed = false;
  work(options.config, follow, [&](const WorkRequest& request) {
    failed = failed || request.state == "failed";
    ended.push_back(request);
    if (!options.json)
      print(fmt::format("Request {} {}: {}\n", request.id, request.state, printable(request.note)));
  });
  if (options.json)
    print(requestsJson(ended));
  else if (ended.empty())
    print("Nothing is waiting that this config can do.\n");
  return failed ? exitFault : exitDone;
}

void declare(const Command& root) {
  const Command command = root.add("work", "Do what was requested on the dashboard's queue",
                                   workOff, "nightjar work\nnightjar work --follow");
  command.flag("--follow", follow, "Keep waiting for requests");
}

const Declaration declaration(185, declare);

} // namespace
} // namespace nightjar::cli
