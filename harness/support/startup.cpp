#include "harness/support/startup.h"

#include <algorithm>

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

namespace nightjar {

void prepareDescriptors() {
  // With a standard stream closed, messages would go into whatever is opened next.
  for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; ++stream)
    if (fcntl(stream, F_GETFD) < 0)
      open("/dev/null", O_RDWR);

  // Each compiled program holds a lock on its folder, and a suite can have more than the usual
  // 1024.
  constexpr rlim_t wanted = 1 << 16;
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) == 0 && limit.rlim_cur < wanted) {
    limit.rlim_cur = std::min(wanted, limit.rlim_max);
    setrlimit(RLIMIT_NOFILE, &limit);
  }
}

} // namespace nightjar
