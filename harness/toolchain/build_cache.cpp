#include "harness/toolchain/build_cache.h"

#include "harness/support/hash.h"
#include "harness/support/log.h"

#include <algorithm>

namespace nightjar {
namespace {

std::optional<BuildCache::Stamp> readStamp(const Path& build) {
  if (!isFile(build / "stamp"))
    return std::nullopt;
  const Strings fields = splitWords(readFile(build / "stamp"));
  if (fields.size() != 4 || contains(fields[0], "/") || !parseNumber(fields[3]))
    return std::nullopt;
  return BuildCache::Stamp{fields[0], fields[1], fields[2] == "clean",
                           static_cast<std::uint64_t>(*parseNumber(fields[3]))};
}

/// Without its stamp first, so that a half-removed build is never taken for a whole one.
void discard(const Path& build) {
  std::error_code absent;
  fs::remove(build / "stamp", absent);
  removeTree(build);
}

} // namespace

std::optional<BuildCache::Stamp> BuildCache::activate(const std::string& key) {
  std::optional<Stamp> stamp = readStamp(live_);
  if (!stamp || stamp->key != key) {
    stamp = readStamp(shelf_ / key);
    if (!stamp || stamp->key != key)
      return std::nullopt;
    vacate();
    fs::rename(shelf_ / key, live_);
  }
  if (verified_.insert(key).second && hashTree(live_ / "prefix") != stamp->identity) {
    log::note("a cached build has changed on disk; building it again");
    discard(live_);
    return std::nullopt;
  }
  fs::last_write_time(live_ / "stamp", fs::file_time_type::clock::now());
  return stamp;
}

bool BuildCache::has(const std::string& key) const {
  return std::ranges::any_of(std::initializer_list<Path>{live_, shelf_ / key},
                             [&](const Path& build) {
                               const std::optional<Stamp> stamp = readStamp(build);
                               return stamp && stamp->key == key;
                             });
}

void BuildCache::vacate() {
  if (const std::optional<Stamp> stamp = readStamp(live_)) {
    fs::create_directories(shelf_);
    discard(shelf_ / stamp->key);
    fs::rename(live_, shelf_ / stamp->key);
  }
  discard(live_);
  fs::create_directories(live_);
}

BuildCache::Stamp BuildCache::seal(const std::string& key, bool clean) {
  Stamp stamp{key, hashTree(live_ / "prefix"), clean, treeSize(live_)};
  writeFile(live_ / "stamp", fmt::format("{} {} {} {}\n", key, stamp.identity,
                                         clean ? "clean" : "incremental", stamp.bytes));
  verified_.insert(key);
  discard(shelf_ / key);
  evict(stamp.bytes);
  return stamp;
}

void BuildCache::evict(std::uint64_t liveBytes) const {
  struct Shelved {
    fs::file_time_type used;
    Path folder;
    std::uint64_t bytes;
  };
  std::vector<Shelved> builds;
  for (const Path& folder : listFolder(shelf_)) {
    if (const std::optional<Stamp> stamp = readStamp(folder))
      builds.push_back({fs::last_write_time(folder / "stamp"), folder, stamp->bytes});
    else
      discard(folder);
  }
  std::ranges::sort(builds, std::greater(), &Shelved::used);
  std::uint64_t total = liveBytes;
  for (const Shelved& build : builds) {
    total += build.bytes;
    // Comparing two revisions sample by sample needs both, whatever the limit.
    if (total > mostBytes_ && &build != builds.data())
      discard(build.folder);
  }
}

} // namespace nightjar
