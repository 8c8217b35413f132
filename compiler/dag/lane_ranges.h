// What the integer lanes of an IR vector can hold, from the instructions that make it.
#pragma once

#include <cstdint>

namespace llvm {
class Value;
} // namespace llvm

namespace nj::dag {

/// Of lanes taken as signed numbers; both ends are included.
struct LaneRange {
  std::int64_t low;
  std::int64_t high;

  static LaneRange of(unsigned bits, bool isSigned) {
    const std::int64_t count = std::int64_t{1} << bits;
    return isSigned ? LaneRange{-count / 2, count / 2 - 1} : LaneRange{0, count - 1};
  }
  bool fits(unsigned bits, bool isSigned) const {
    return low >= of(bits, isSigned).low && high <= of(bits, isSigned).high;
  }
};

/// For integers and vectors of them, of at most 32 bits. Lanes that are poison may lie outside.
LaneRange laneRange(const llvm::Value* value, unsigned depth = 0);

} // namespace nj::dag
