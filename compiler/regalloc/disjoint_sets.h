#pragma once

#include <cstdint>
#include <numeric>
#include <vector>

namespace nj {

/// Union-find over dense ids.
class DisjointSets {
public:
  explicit DisjointSets(std::size_t count) : parent_(count) {
    std::iota(parent_.begin(), parent_.end(), 0);
  }

  std::uint32_t find(std::uint32_t member) {
    for (; parent_[member] != member; member = parent_[member])
      parent_[member] = parent_[parent_[member]];
    return member;
  }
  /// The set keeps the name of `kept`'s.
  void join(std::uint32_t kept, std::uint32_t other) {
    const std::uint32_t root = find(kept);
    parent_[find(other)] = root;
  }

private:
  std::vector<std::uint32_t> parent_;
};

} // namespace nj
