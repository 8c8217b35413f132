// Known bits are worked out once, when a node is made, from those of its operands.
#pragma once

#include "compiler/dag/node.h"

#include <algorithm>

namespace nj::dag {

/// If all operands are constants and the result is defined, all of its bits are known.
KnownBits computeKnownBits(Op op, unsigned bits, std::span<const Value> operands,
                           std::uint64_t payload);

inline KnownBits knownConstant(std::uint64_t value, unsigned bits) {
  const std::int64_t extended = signExtend(value, bits);
  const auto magnitude = static_cast<std::uint64_t>(extended < 0 ? ~extended : extended);
  return {~value & lowBits(bits), value,
          static_cast<std::uint8_t>(bits - std::bit_width(magnitude))};
}

/// Of an unknown value of `from` bits, extended to `to` bits, which must be more.
inline KnownBits knownExtension(unsigned from, unsigned to, bool isSigned) {
  if (isSigned)
    return {0, 0, static_cast<std::uint8_t>(to - from + 1)};
  return {lowBits(to) & ~lowBits(from), 0, static_cast<std::uint8_t>(to - from)};
}

/// Of a value that is one or the other.
inline KnownBits knownOfEither(const KnownBits& a, const KnownBits& b) {
  return {a.zero & b.zero, a.one & b.one, std::min(a.signBits, b.signBits)};
}

inline bool isNonNegative(Value value) {
  return value.bits() <= 64 && (value.known().zero >> (value.bits() - 1) & 1) != 0;
}

} // namespace nj::dag
