#include "harness/support/files.h"

#include "harness/support/error.h"

#include <algorithm>
#include <cerrno>
#include <limits>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace nightjar {

Descriptor Descriptor::open(const Path& path, int flags) {
  Descriptor file(::open(path.c_str(), flags | O_CLOEXEC, 0666));
  if (!file)
    throw Fault("cannot open {}: {}", path.string(), lastError());
  return file;
}

void Descriptor::close() {
  if (fd_ >= 0)
    ::close(std::exchange(fd_, -1));
}

std::string lastError() {
  return std::generic_category().message(errno);
}

std::string readHead(const Path& path, std::size_t bytes) {
  const Descriptor file = Descriptor::open(path, O_RDONLY);
  std::string content;
  char buffer[1 << 16];
  while (content.size() < bytes) {
    const ssize_t got = ::read(file.get(), buffer, std::min(sizeof buffer, bytes - content.size()));
    if (got == 0)
      break;
    if (got > 0)
      content.append(buffer, got);
    else if (errno != EINTR)
      throw Fault("cannot read {}: {}", path.string(), lastError());
  }
  return content;
}

std::string readFile(const Path& path) {
  return readHead(path, std::numeric_limits<std::size_t>::max());
}

void writeFile(const Path& path, std::string_view content) {
  fs::create_directories(absolutePath(path).parent_path());
  const Path partial = fmt::format("{}.{}.partial", path.string(), gettid());
  const Descriptor file = Descriptor::open(partial, O_WRONLY | O_CREAT | O_TRUNC);
  while (!content.empty()) {
    const ssize_t written = ::write(file.get(), content.data(), content.size());
    if (written < 0 && errno != EINTR)
      break;
    content.remove_prefix(std::max<ssize_t>(written, 0));
  }
  if (!content.empty() || ::rename(partial.c_str(), path.c_str()) != 0) {
    const std::string cause = lastError();
    ::unlink(partial.c_str());
    throw Fault("cannot write {}: {}", path.string(), cause);
  }
}

bool isFile(const Path& path) {
  std::error_code unreachable;
  return fs::is_regular_file(path, unreachable);
}

bool isFolder(const Path& path) {
  std::error_code unreachable;
  return fs::is_directory(path, unreachable);
}

bool isExecutable(const Path& path) {
  return isFile(path) && ::access(path.c_str(), X_OK) == 0;
}

std::vector<Path> listFolder(const Path& folder) {
  std::vector<Path> entries;
  std::error_code missing;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, missing))
    entries.push_back(entry.path());
  std::sort(entries.begin(), entries.end());
  return entries;
}

std::vector<Path> listTree(const Path& folder) {
  std::vector<Path> entries;
  std::error_code missing;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(
           folder, fs::directory_options::skip_permission_denied, missing))
    entries.push_back(entry.path());
  std::sort(entries.begin(), entries.end());
  return entries;
}

std::uint64_t treeSize(const Path& folder) {
  std::uint64_t bytes = 0;
  for (const Path& entry : listTree(folder)) {
    struct stat status{};
    if (::lstat(entry.c_str(), &status) == 0 && S_ISREG(status.st_mode))
      bytes += status.st_size;
  }
  return bytes;
}

void removeTree(const Path& path) {
  std::error_code error;
  fs::remove_all(path, error);
  if (!error)
    return;
  if (fs::is_directory(fs::symlink_status(path))) {
    fs::permissions(path, fs::perms::owner_all, fs::perm_options::add);
    for (const Path& entry : listFolder(path))
      removeTree(entry);
  }
  fs::remove(path);
}

void markUsed(const Path& path) {
  fs::last_write_time(path, fs::file_time_type::clock::now());
}

void trimFolder(const Path& folder, std::uint64_t mostBytes, std::chrono::hours grace) {
  std::vector<std::pair<fs::file_time_type, Path>> entries;
  std::error_code gone;
  for (const Path& entry : listFolder(folder))
    entries.emplace_back(fs::last_write_time(entry, gone), entry);
  std::ranges::sort(entries, std::greater());
  std::uint64_t total = 0;
  for (const auto& [used, entry] : entries) {
    total += isFile(entry) ? fs::file_size(entry, gone) : treeSize(entry);
    if (total <= mostBytes || entry == entries.front().second ||
        used > fs::file_time_type::clock::now() - grace)
      continue;
    // Renamed first, so that what a kill leaves of it is not taken for the whole.
    const Path doomed = folder / "removing";
    if (entry != doomed) {
      removeTree(doomed);
      fs::rename(entry, doomed);
    }
    removeTree(doomed);
  }
}

Path absolutePath(const Path& path, const Path& base) {
  const Path normal = (base / path).lexically_normal();
  return normal.has_filename() ? normal : normal.parent_path();
}

std::string fileStamp(const Path& path) {
  struct stat status{};
  if (::stat(path.c_str(), &status) != 0)
    return "missing";
  return fmt::format("{} {} {}.{}", fs::canonical(path).string(), status.st_size,
                     status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}

void requireFreeSpace(const Path& folder) {
  constexpr std::uintmax_t leastBytes = 16 << 20;
  if (fs::space(folder).available < leastBytes)
    throw Fault("the disk that holds {} is full; free some space and run the command again",
                folder.string());
}

} // namespace nightjar
