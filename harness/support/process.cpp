#include "harness/support/process.h"

#include "harness/support/error.h"
#include "harness/support/interrupt.h"
#include "harness/support/places.h"
#include "harness/support/tools.h"

#include <array>
#include <csignal>
#include <cstring>

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace nightjar {
namespace {

constexpr std::size_t keptErrorBytes = std::size_t{32} << 10;

/// Our end and the child's end of a connection.
struct Link {
  Descriptor ours;
  Descriptor theirs;
};

Link makePipe() {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0)
    throw Fault("cannot make a pipe: {}", lastError());
  fcntl(ends[0], F_SETFL, O_NONBLOCK);
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

Link makeChannel(const guard::Request& request) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
    throw Fault("cannot make a socket pair: {}", lastError());
  Link link{Descriptor(ends[0]), Descriptor(ends[1])};
  if (send(ends[0], &request, sizeof request, MSG_NOSIGNAL) != sizeof request)
    throw Fault("cannot write to a socket: {}", lastError());
  return link;
}

Descriptor openInput(const Command& command) {
  if (!command.input)
    return Descriptor::open(command.inputFile, O_RDONLY);
  Descriptor file(memfd_create("input", MFD_CLOEXEC));
  const std::string& text = *command.input;
  if (!file || pwrite(file.get(), text.data(), text.size(), 0) != std::ssize(text))
    throw Fault("cannot hold a command's input: {}", lastError());
  return file;
}

std::vector<char*> pointers(Strings& strings) {
  std::vector<char*> list;
  for (std::string& text : strings)
    list.push_back(text.data());
  list.push_back(nullptr);
  return list;
}

/// Starts the guard with `descriptors` as its 0, 1, 2… and no others.
pid_t spawnGuard(const Command& command, const std::vector<int>& descriptors) {
  Strings words = {helperPath("nj-guard"), command.folder, requireTool(command.words.at(0)),
                   command.name.empty() ? command.words[0] : command.name};
  words.insert(words.end(), command.words.begin() + 1, command.words.end());
  Strings variables;
  for (const auto& [name, value] : command.environment)
    variables.push_back(fmt::format("{}={}", name, value));

  // Copies above the places they go to, so that no move overwrites the source of a later one.
  const int count = static_cast<int>(descriptors.size());
  std::vector<Descriptor> copies;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int i = 0; i < count; ++i) {
    copies.emplace_back(fcntl(descriptors[i], F_DUPFD_CLOEXEC, count));
    posix_spawn_file_actions_adddup2(&actions, copies.back().get(), i);
  }
  posix_spawn_file_actions_addclosefrom_np(&actions, count);

  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t all;
  sigfillset(&all);
  posix_spawnattr_setsigdefault(&attributes, &all);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF);

  pid_t process = 0;
  const int error = posix_spawn(&process, words[0].c_str(), &actions, &attributes,
                                pointers(words).data(), pointers(variables).data());
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  if (error != 0)
    throw Fault("cannot start {}: {}", command.words[0], std::strerror(error));
  return process;
}

/// A command under its guard, and our ends of the connections to them.
struct Started {
  pid_t guard;
  Descriptor channel;
  Descriptor output;
  Descriptor errors;
};

Started start(const Command& command) {
  throwIfInterrupted();
  const Descriptor input = openInput(command);
  Link channel = makeChannel(command.limits);
  Link output;
  Link errors;
  if (command.logFile.empty()) {
    output = makePipe();
    errors = makePipe();
  } else {
    output.theirs = Descriptor::open(command.logFile, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND);
  }
  std::vector<int> descriptors = {input.get(), output.theirs.get(),
                                  (errors.theirs ? errors : output).theirs.get(),
                                  channel.theirs.get()};
  Descriptor handed;
  if (!command.handedFolder.empty()) {
    handed = Descriptor::open(command.handedFolder, O_RDONLY | O_DIRECTORY);
    descriptors.push_back(handed.get());
  }
  return {spawnGuard(command, descriptors), std::move(channel.ours), std::move(output.ours),
          std::move(errors.ours)};
}

/// Reads once from a pipe, closing it at its end. Returns the bytes read.
std::size_t readSome(Descriptor& pipe, std::string& text) {
  char buffer[1 << 16];
  const ssize_t got = pipe ? read(pipe.get(), buffer, sizeof buffer) : -1;
  if (got == 0)
    pipe.close();
  if (got <= 0)
    return 0;
  text.append(buffer, got);
  return got;
}

std::size_t sizeOfLog(const Command& command) {
  std::error_code gone;
  const std::uintmax_t bytes = command.logFile.empty() ? 0 : fs::file_size(command.logFile, gone);
  return gone ? 0 : bytes;
}

/// Gathers output until the guard has something to say. Returns false if there was too much.
bool gather(const Command& command, int channel, Descriptor& output, Descriptor& errors,
            Outcome& outcome) {
  constexpr int logInspectionMilliseconds = 100;
  std::size_t printed = 0;
  for (;;) {
    std::array<pollfd, 4> watched = {{{channel, POLLIN, 0},
                                      {interruptDescriptor(), POLLIN, 0},
                                      {output.get(), POLLIN, 0},
                                      {errors.get(), POLLIN, 0}}};
    poll(watched.data(), watched.size(), command.logFile.empty() ? -1 : logInspectionMilliseconds);
    const std::size_t got = readSome(output, outcome.output) + readSome(errors, outcome.errors);
    printed += got;
    if (outcome.errors.size() > 2 * keptErrorBytes)
      outcome.errors.replace(keptErrorBytes / 2, outcome.errors.size() - keptErrorBytes, "\n...\n");
    if (printed + sizeOfLog(command) > command.outputBytes)
      return false;
    if (watched[1].revents != 0 || (watched[0].revents != 0 && got == 0))
      return true;
  }
}

} // namespace

std::string Outcome::describe() const {
  switch (ending) {
  case Ending::Exited:
    return fmt::format("exit status {}", code);
  case Ending::Signalled:
    return fmt::format("signal {} ({})", code, strsignal(code));
  case Ending::Timeout:
    return fmt::format("stopped after {:.1f} s", seconds);
  case Ending::MemoryLimit:
    return fmt::format("stopped at {} MiB of memory", peakBytes >> 20);
  case Ending::OutputLimit:
    return "stopped for writing too much";
  case Ending::ProcessLimit:
    return "stopped for starting too many processes";
  case Ending::NotStarted:
    break;
  }
  return std::string("a failure to start: ") + std::strerror(code);
}

Strings shell(const std::string& script) {
  return {"/bin/sh", "-c", script};
}

std::string handedFolderPath() {
  return fmt::format("/proc/self/fd/{}", guard::handedFolder);
}

Outcome run(const Command& command) {
  Started started = start(command);
  const int channel = started.channel.get();
  Outcome outcome;
  const bool withinLimit = gather(command, channel, started.output, started.errors, outcome);
  shutdown(channel, SHUT_WR);
  guard::Report& report = outcome;
  guard::Report received;
  const bool reported = recv(channel, &received, sizeof received, MSG_WAITALL) == sizeof received;
  report = received;
  waitpid(started.guard, nullptr, 0);

  throwIfInterrupted();
  if (!reported)
    throw Fault("the guard of {} was killed", command.words[0]);
  if (!withinLimit)
    outcome.ending = Ending::OutputLimit;
  const bool invalid = outcome.code == ENOENT || outcome.code == ENOEXEC ||
                       outcome.code == ELIBBAD || outcome.code == EACCES;
  if (outcome.ending == Ending::NotStarted && !(command.mayBeInvalid && invalid))
    throw Fault("cannot run {}: {}", command.words[0], std::strerror(outcome.code));
  return outcome;
}

Service::Service(const Command& command) {
  Started started = start(command);
  channel_ = std::move(started.channel);
  guard_ = started.guard;
}

Service::~Service() {
  shutdown(channel_.get(), SHUT_WR);
  waitpid(guard_, nullptr, 0);
}

bool Service::isRunning() const {
  pollfd report{channel_.get(), POLLIN, 0};
  return poll(&report, 1, 0) == 0;
}

std::string runChecked(const Command& command, std::string_view purpose) {
  return checkedOutput(command, run(command), purpose);
}

std::string checkedOutput(const Command& command, Outcome outcome, std::string_view purpose) {
  if (!outcome.succeeded())
    throw Fault(
        "cannot {}: {} ended with {}\n{}", purpose, Path(command.words[0]).filename().string(),
        outcome.describe(),
        indent(lastLines(outcome.errors.empty() ? outcome.output : outcome.errors, 8), "    "));
  return std::move(outcome.output);
}

} // namespace nightjar
