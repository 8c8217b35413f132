#include "harness/support/guard/family.h"

#include <csignal>
#include <cstdio>
#include <cstdlib>

#include <dirent.h>
#include <sys/wait.h>
#include <unistd.h>

namespace nightjar::guard {
namespace {

/// The numbers in a file of /proc.
std::vector<long> readNumbers(const char* path) {
  std::vector<long> numbers;
  if (std::FILE* file = std::fopen(path, "re")) {
    for (long number = 0; std::fscanf(file, "%ld", &number) == 1;)
      numbers.push_back(number);
    std::fclose(file);
  }
  return numbers;
}

void appendChildren(pid_t parent, std::vector<pid_t>& family) {
  char path[64];
  std::snprintf(path, sizeof path, "/proc/%d/task", parent);
  DIR* threads = opendir(path);
  if (threads == nullptr)
    return;
  while (const dirent* entry = readdir(threads)) {
    if (const int thread = std::atoi(entry->d_name)) {
      std::snprintf(path, sizeof path, "/proc/%d/task/%d/children", parent, thread);
      for (const long child : readNumbers(path))
        family.push_back(static_cast<pid_t>(child));
    }
  }
  closedir(threads);
}

} // namespace

std::vector<pid_t> descendants() {
  std::vector<pid_t> family;
  appendChildren(getpid(), family);
  for (std::size_t i = 0; i < family.size(); ++i)
    appendChildren(family[i], family);
  return family;
}

std::uint64_t residentBytes(pid_t process) {
  char path[64];
  std::snprintf(path, sizeof path, "/proc/%d/statm", process);
  const std::vector<long> pages = readNumbers(path);
  return pages.size() < 2 ? 0 : pages[1] * sysconf(_SC_PAGESIZE);
}

std::uint64_t proportionalBytes(pid_t process) {
  char path[64];
  std::snprintf(path, sizeof path, "/proc/%d/smaps_rollup", process);
  std::FILE* file = std::fopen(path, "re");
  if (file == nullptr)
    return residentBytes(process);
  unsigned long kibibytes = 0;
  for (char line[256]; std::fgets(line, sizeof line, file) != nullptr;)
    if (std::sscanf(line, "Pss: %lu", &kibibytes) == 1)
      break;
  std::fclose(file);
  return std::uint64_t{kibibytes} * 1024;
}

bool hasLiveChildren() {
  pid_t ended = 0;
  do {
    ended = waitpid(-1, nullptr, WNOHANG);
  } while (ended > 0);
  return ended == 0;
}

void endFamily(pid_t group) {
  kill(-group, SIGKILL);
  // Bounded, because a process that we may not signal would keep us here for ever.
  for (int round = 0; round < 5000 && hasLiveChildren(); ++round) {
    for (const pid_t process : descendants()) {
      const pid_t itsGroup = getpgid(process);
      kill(itsGroup > 1 && itsGroup != getpgrp() ? -itsGroup : process, SIGKILL);
    }
    usleep(1000);
  }
}

} // namespace nightjar::guard
