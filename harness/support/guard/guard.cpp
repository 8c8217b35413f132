// nj-guard FOLDER PROGRAM ARGV0 [ARGUMENT...]: runs one command within limits.
//
// It is a process of its own for two reasons. It outlives a nightjar that was killed with SIGKILL
// and can still end the command. And a child starts with its parent's peak memory on record, so
// only a parent this small lets a small program's peak be seen.

#include "harness/support/guard/family.h"
#include "harness/support/guard/protocol.h"

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <ctime>
#include <optional>

#include <fcntl.h>
#include <grp.h>
#include <poll.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

namespace nightjar::guard {
namespace {

constexpr int inspectionMilliseconds = 20;

double now() {
  timespec time{};
  clock_gettime(CLOCK_MONOTONIC, &time);
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) * 1e-9;
}

void lowerLimit(int resource, rlim_t value) {
  rlimit limit{};
  getrlimit(resource, &limit);
  limit.rlim_cur = std::min(value, limit.rlim_max);
  setrlimit(resource, &limit);
}

/// An empty or broken executable must not pass for a script that does nothing.
bool isText(const char* path) {
  char start[256];
  const int file = open(path, O_RDONLY | O_CLOEXEC);
  const ssize_t got = file < 0 ? 0 : read(file, start, sizeof start);
  return got > 0 && std::find(start, start + got, '\0') == start + got;
}

/// Returns only on failure, with errno set.
void becomeCommand(const Request& request, char** arguments) {
  setpgid(0, 0);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  lowerLimit(RLIMIT_CORE, 0);
  if (request.fileBytes != 0)
    lowerLimit(RLIMIT_FSIZE, request.fileBytes);
  if (request.repeatable) {
    lowerLimit(RLIMIT_STACK, 8 << 20);
    lowerLimit(RLIMIT_NOFILE, 1024);
    personality(ADDR_NO_RANDOMIZE);
  }
  if (chdir(arguments[0]) != 0)
    return;
  if (request.user != 0 &&
      (setgroups(0, nullptr) != 0 || setgid(request.group) != 0 || setuid(request.user) != 0))
    return;
  execv(arguments[1], arguments + 2);
  if (errno == ENOEXEC && isText(arguments[1])) {
    // As a shell would: a text file without "#!" is a shell script.
    static char shell[] = "/bin/sh";
    arguments[2] = arguments[1];
    arguments[1] = shell;
    execv(shell, arguments + 1);
  }
}

std::optional<Ending> brokenLimit(const Request& request, double elapsed, Report& report) {
  if (request.seconds > 0 && elapsed > request.seconds)
    return Ending::Timeout;
  if (request.processes == 0 && request.memoryBytes == 0)
    return std::nullopt;
  const std::vector<pid_t> family = descendants();
  if (request.processes != 0 && family.size() > request.processes)
    return Ending::ProcessLimit;
  if (request.memoryBytes == 0)
    return std::nullopt;
  // The quick sum counts a page once for every fork that shares it, so it can only acquit.
  std::uint64_t bytes = 0;
  for (const auto bytesOf : {residentBytes, proportionalBytes}) {
    bytes = 0;
    for (const pid_t process : family)
      bytes += bytesOf(process);
    if (bytes <= request.memoryBytes)
      return std::nullopt;
  }
  report.peakBytes = bytes;
  return Ending::MemoryLimit;
}

/// Collects ended children. If the command is among them, fills in the report and returns true.
bool collect(pid_t command, const Request& request, Report& report) {
  int status = 0;
  rusage usage{};
  for (pid_t ended = 0; ended != command;) {
    ended = wait4(-1, &status, WNOHANG, &usage);
    if (ended <= 0)
      return false;
  }
  report.peakBytes = static_cast<std::uint64_t>(usage.ru_maxrss) * 1024;
  report.code = WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status);
  if (request.memoryBytes != 0 && report.peakBytes > request.memoryBytes)
    report.ending = Ending::MemoryLimit;
  else if (WIFEXITED(status))
    report.ending = Ending::Exited;
  else
    report.ending = report.code == SIGXFSZ ? Ending::OutputLimit : Ending::Signalled;
  return true;
}

Report watch(pid_t command, const Request& request, int signals, double start) {
  Report report;
  for (double inspected = start;;) {
    pollfd watched[] = {{signals, POLLIN, 0}, {request.finishes ? -1 : channel, POLLIN, 0}};
    poll(watched, 2, inspectionMilliseconds);
    report.seconds = now() - start;
    signalfd_siginfo signal{};
    const bool told = read(signals, &signal, sizeof signal) > 0 && signal.ssi_signo != SIGCHLD;
    if (collect(command, request, report))
      return report;
    if (told || watched[1].revents != 0)
      return {.ending = Ending::NotStarted, .code = ECANCELED, .seconds = report.seconds};
    if (now() - inspected < inspectionMilliseconds * 1e-3)
      continue;
    inspected = now();
    if (const std::optional<Ending> ending = brokenLimit(request, report.seconds, report)) {
      report.ending = *ending;
      return report;
    }
  }
}

Report run(const Request& request, char** arguments) {
  sigset_t handled;
  sigemptyset(&handled);
  for (const int signal : {SIGCHLD, SIGTERM, SIGINT, SIGHUP})
    sigaddset(&handled, signal);
  sigprocmask(SIG_BLOCK, &handled, nullptr);
  const int signals = signalfd(-1, &handled, SFD_CLOEXEC | SFD_NONBLOCK);
  int startError[2];
  if (signals < 0 || prctl(PR_SET_CHILD_SUBREAPER, 1) != 0 || pipe2(startError, O_CLOEXEC) != 0)
    return {.code = errno};

  const double start = now();
  const pid_t command = fork();
  if (command < 0)
    return {.code = errno};
  if (command == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    becomeCommand(request, arguments);
    const int error = errno;
    _exit(write(startError[1], &error, sizeof error) > 0 ? 127 : 126);
  }
  close(startError[1]);
  if (int error = 0; read(startError[0], &error, sizeof error) > 0) {
    waitpid(command, nullptr, 0);
    return {.code = error};
  }

  Report report = watch(command, request, signals, start);
  if (request.startsDaemon && report.ending == Ending::Exited)
    return report;
  report.leftProcesses = hasLiveChildren();
  if (report.leftProcesses)
    endFamily(command);
  return report;
}

} // namespace
} // namespace nightjar::guard

int main(int argc, char** argv) {
  using namespace nightjar::guard;
  Request request;
  if (argc < 4 || read(channel, &request, sizeof request) != sizeof request)
    return 2;
  fcntl(channel, F_SETFD, FD_CLOEXEC);
  const Report report = run(request, argv + 1);
  return write(channel, &report, sizeof report) == sizeof report ? 0 : 1;
}
