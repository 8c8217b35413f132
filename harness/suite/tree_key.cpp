#include "harness/suite/tree_key.h"

#include "harness/support/hash.h"

#include <fmt/core.h>

#include <ctime>
#include <map>
#include <set>

#include <sys/stat.h>

namespace nightjar {
namespace {

class TreeHasher {
public:
  TreeHasher(const Path& memory, const Path& stateFolder) : visited_{stateFolder} {
    if (isFile(memory))
      for (const std::string& line : split(readFile(memory), '\n'))
        if (const Strings fields = splitWords(line); fields.size() == 2)
          known_[fields[0]] = fields[1];
  }

  void addFolder(const Path& folder, const Path& name) {
    if (!visited_.insert(fs::canonical(folder)).second)
      return;
    for (const Path& entry : listFolder(folder)) {
      const std::string leaf = entry.filename();
      if (leaf == ".git" || leaf == "__pycache__")
        continue;
      if (isFile(entry))
        hasher_.add((name / leaf).string()).add(contentOf(entry)).add(isExecutable(entry));
      else if (isFolder(entry) && !isFile(entry / "CMakeCache.txt"))
        addFolder(entry, name / leaf);
    }
  }

  std::string key() const { return hasher_.hex(); }
  const std::string& memory() const { return memory_; }

private:
  std::string contentOf(const Path& file) {
    struct stat status{};
    ::stat(file.c_str(), &status);
    const std::string stamp =
        fmt::format("{}:{}:{}:{}.{}", status.st_dev, status.st_ino, status.st_size,
                    status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
    const auto known = known_.find(stamp);
    std::string hash = known != known_.end() ? known->second : hashFile(file);
    // A file may change again within the same tick of a coarse clock.
    if (status.st_ctim.tv_sec + 2 < std::time(nullptr))
      memory_ += fmt::format("{} {}\n", stamp, hash);
    return hash;
  }

  std::set<Path> visited_;
  std::map<std::string, std::string> known_;
  std::string memory_;
  Hasher hasher_;
};

} // namespace

std::string treeKey(const Path& tree, const Path& stateFolder) {
  if (!isFolder(tree))
    return isFile(tree) ? hashFile(tree) : "";
  const Path memory = stateFolder / "listings" / hashOf("files", fs::canonical(tree).string());
  TreeHasher hasher(memory, stateFolder);
  hasher.addFolder(tree, "");
  writeFile(memory, hasher.memory());
  return hasher.key();
}

} // namespace nightjar
