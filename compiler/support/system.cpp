#include "compiler/support/system.h"

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <limits>

#include <fcntl.h>
#include <malloc.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

namespace nj {
namespace {

[[noreturn]] void fail(const std::string& action, int error) {
  throw std::runtime_error("cannot " + action + ": " + std::strerror(error));
}

/// Closes the descriptor, and returns 0 or the error.
int readAll(int descriptor, std::string& bytes) {
  if (struct stat status{}; fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode))
    bytes.reserve(status.st_size);
  char buffer[1 << 16];
  ssize_t count = 0;
  while ((count = read(descriptor, buffer, sizeof buffer)) > 0)
    bytes.append(buffer, count);
  const int error = count < 0 ? errno : 0;
  close(descriptor);
  return error;
}

} // namespace

std::string readFile(const std::string& path) {
  const int descriptor = path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY);
  std::string bytes;
  if (const int error = descriptor < 0 ? errno : readAll(descriptor, bytes))
    fail("read " + path, error);
  return bytes;
}

void writeFile(const std::string& path, std::string_view bytes) {
  const int descriptor =
      path == "-" ? dup(STDOUT_FILENO) : open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0666);
  if (descriptor < 0)
    fail("write " + path, errno);
  int error = 0;
  while (!bytes.empty() && error == 0) {
    if (const ssize_t count = write(descriptor, bytes.data(), bytes.size()); count >= 0)
      bytes.remove_prefix(count);
    else
      error = errno;
  }
  if (close(descriptor) != 0 && error == 0)
    error = errno;
  if (error != 0) {
    removeIfRegular(path);
    fail("write " + path, error);
  }
}

void removeIfRegular(const std::string& path) {
  if (struct stat status{};
      path != "-" && lstat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode))
    unlink(path.c_str());
}

void clearOutput(const std::string& input, const std::string& output) {
  if (std::error_code ignored; std::filesystem::equivalent(input, output, ignored))
    throw std::runtime_error("the output would overwrite the input " + input);
  removeIfRegular(output);
}

void preferHugePages(std::size_t bytes) {
  constexpr std::size_t hugePage = 2 << 20;
  constexpr int largestInHeap = 32 << 20;
  constexpr int most = 1 << 30;
  if (bytes < 2 * hugePage || mallopt(M_MMAP_THRESHOLD, largestInHeap) == 0)
    return;
  // The next time that the heap grows, it does so in one step, and it never shrinks.
  mallopt(M_TOP_PAD, static_cast<int>(std::min<std::size_t>(bytes, most)));
  mallopt(M_TRIM_THRESHOLD, std::numeric_limits<int>::max());
  auto* start = static_cast<char*>(sbrk(0));
  void* volatile growth = std::malloc(hugePage);
  std::free(growth);
  madvise(start, static_cast<char*>(sbrk(0)) - start, MADV_HUGEPAGE);
}

int runCommand(const std::vector<std::string>& command, std::string* output) {
  std::vector<char*> arguments;
  arguments.reserve(command.size() + 1);
  for (const std::string& argument : command)
    arguments.push_back(const_cast<char*>(argument.c_str()));
  arguments.push_back(nullptr);

  int ends[2] = {-1, -1};
  if (output != nullptr && pipe2(ends, O_CLOEXEC) != 0)
    fail("make a pipe", errno);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (output != nullptr)
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  pid_t child = 0;
  int error = posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (output != nullptr) {
    close(ends[1]);
    if (const int readError = readAll(ends[0], *output))
      error = readError;
  }
  int status = 0;
  if (error != 0 || waitpid(child, &status, 0) < 0)
    fail("run " + command[0], error != 0 ? error : errno);
  if (WIFSIGNALED(status))
    throw std::runtime_error(command[0] + " was ended by signal " +
                             std::to_string(WTERMSIG(status)));
  return WEXITSTATUS(status);
}

TemporaryFolder::TemporaryFolder() : path_(std::filesystem::temp_directory_path() / "njcc-XXXXXX") {
  if (mkdtemp(path_.data()) == nullptr)
    fail("make " + path_, errno);
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

} // namespace nj
