// Carries out what was requested through the server, with the commands of our own config.
//
// A request that the config cannot serve stays in the queue for another, with a note that says why.
// Nothing is pushed or landed from here: that is left to the night.
#pragma once

#include "harness/runner/runner.h"
#include "harness/store/queue_store.h"

#include <functional>

namespace nightjar {

/// Does what waits for the selected jobs, whose compilers must be locked, and returns those
/// requests as they ended.
std::vector<WorkRequest> workQueue(Runner& runner);

/// `nightjar work`: calls `done` for each request that it has ended. With `follow` it waits for
/// more until it is interrupted, and leaves the state folder to others in between.
void work(const Path& configFile, bool follow, const std::function<void(const WorkRequest&)>& done);

} // namespace nightjar
