// Files, folders and descriptors. Failures are Faults that name the path.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace nightjar {

namespace fs = std::filesystem;
using Path = fs::path;

/// Owns a file descriptor.
class Descriptor {
public:
  explicit Descriptor(int fd = -1) : fd_(fd) {}
  Descriptor(Descriptor&& other) noexcept : fd_(std::exchange(other.fd_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  ~Descriptor() { close(); }

  /// Opens with O_CLOEXEC added; a created file gets mode 0666 less the umask.
  static Descriptor open(const Path& path, int flags);
  int get() const { return fd_; }
  explicit operator bool() const { return fd_ >= 0; }
  void close();

private:
  int fd_;
};

/// The text of errno.
std::string lastError();

std::string readFile(const Path& path);
/// At most the first `bytes` of a file.
std::string readHead(const Path& path, std::size_t bytes);
/// Writes whole or not at all, making the folders on the way.
void writeFile(const Path& path, std::string_view content);

/// Like the std::filesystem tests, but false for what cannot be reached.
bool isFile(const Path& path);
bool isFolder(const Path& path);
bool isExecutable(const Path& path);

/// A folder's entries by name; none if it is missing.
std::vector<Path> listFolder(const Path& folder);
/// Everything below a folder by name, without following links.
std::vector<Path> listTree(const Path& folder);
std::uint64_t treeSize(const Path& folder);
/// Removes a tree, read-only folders included.
void removeTree(const Path& path);

/// Sets the time by which trimFolder() goes.
void markUsed(const Path& path);
/// Removes the least recently used entries until the rest fit into `mostBytes`. The newest stays,
/// and so do those used within `grace`.
void trimFolder(const Path& folder, std::uint64_t mostBytes, std::chrono::hours grace = {});

/// Absolute, without "." and ".." or a closing slash.
Path absolutePath(const Path& path, const Path& base = fs::current_path());

/// Real path, size and modification time: changes when an installed file is replaced.
std::string fileStamp(const Path& path);

/// Throws a Fault if the disk under `folder` is full, so that no commit is blamed for it.
void requireFreeSpace(const Path& folder);

} // namespace nightjar
