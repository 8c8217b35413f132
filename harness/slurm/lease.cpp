#include "harness/slurm/lease.h"

#include "harness/support/stopwatch.h"

#include <condition_variable>
#include <csignal>
#include <fstream>
#include <mutex>

#include <unistd.h>

namespace nightjar::slurm {
namespace {

/// Calls `tick` at once and then every second, until it returns false.
template <typename Tick>
std::jthread everySecond(Tick tick) {
  return std::jthread([tick](const std::stop_token& stop) mutable {
    std::mutex mutex;
    std::condition_variable_any never;
    std::unique_lock lock(mutex);
    while (!stop.stop_requested() && tick())
      never.wait_for(lock, stop, std::chrono::seconds(1), [] { return false; });
  });
}

} // namespace

std::jthread renewLease(const Path& folder) {
  // If it cannot be written, the job gives up, and that is reported.
  return everySecond([file = folder / "lease", count = 0L]() mutable {
    std::ofstream(file) << ++count;
    return true;
  });
}

std::jthread obeyLease(const Path& folder) {
  constexpr double lapseSeconds = 60;
  return everySecond([folder, last = 0L, unchanged = Stopwatch()]() mutable {
    if (long count = 0; std::ifstream(folder / "lease") >> count && count != last) {
      last = count;
      unchanged = {};
    }
    if (isFolder(folder) && unchanged.seconds() < lapseSeconds)
      return true;
    kill(getpid(), SIGTERM);
    return false;
  });
}

} // namespace nightjar::slurm
