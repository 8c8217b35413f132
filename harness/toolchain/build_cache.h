// Finished builds, kept by key within a size limit.
//
// Compilers bake $PREFIX into themselves, so every revision is built at one path and must be used
// from that path. Each compiler therefore has one `live` folder, and a cached build is renamed into
// it and out again. A folder counts as a build only once its stamp file is written, so a kill at
// any point leaves either a whole build or rubbish that is removed.
#pragma once

#include "harness/support/files.h"

#include <optional>
#include <set>

namespace nightjar {

class BuildCache {
public:
  struct Stamp {
    std::string key;
    /// The hash of everything under $PREFIX.
    std::string identity;
    /// Whether it was built in a checkout without leftovers of another revision.
    bool clean = false;
    std::uint64_t bytes = 0;
  };

  BuildCache(Path shelf, Path live, std::uint64_t mostBytes)
      : shelf_(std::move(shelf)), live_(std::move(live)), mostBytes_(mostBytes) {}

  /// Moves a build into the live folder, if it is cached and undamaged.
  std::optional<Stamp> activate(const std::string& key);
  /// Whether activate() would find it, damage aside.
  bool has(const std::string& key) const;
  /// Shelves the live build and leaves an empty live folder.
  void vacate();
  /// Declares the live folder a finished build, and drops the least recently used beyond the limit.
  Stamp seal(const std::string& key, bool clean);

private:
  void evict(std::uint64_t liveBytes) const;

  Path shelf_;
  Path live_;
  std::uint64_t mostBytes_;
  std::set<std::string> verified_;
};

} // namespace nightjar
