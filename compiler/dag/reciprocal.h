// Division by a constant, as a multiplication by its reciprocal (Granlund and Montgomery, "Division
// by invariant integers using multiplication", 1994).
#pragma once

#include <cstdint>

namespace nj::dag {

/// x / d == x * multiplier >> (bits + shift). The multiplier may have one bit more than the type.
struct Reciprocal {
  __extension__ using Wide = unsigned __int128;
  Wide multiplier;
  unsigned shift;
};

/// The smallest that is exact for magnitudes of up to `significant` bits. The divisor is no power
/// of two and below 2^(bits - 1).
inline Reciprocal reciprocalOf(std::uint64_t divisor, unsigned bits, unsigned significant) {
  for (unsigned shift = 0;; ++shift) {
    const Reciprocal::Wide scale = Reciprocal::Wide{1} << (bits + shift);
    const Reciprocal::Wide multiplier = scale / divisor + 1;
    if (multiplier * divisor - scale <= scale >> significant)
      return {multiplier, shift};
  }
}

} // namespace nj::dag
