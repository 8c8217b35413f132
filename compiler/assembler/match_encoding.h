// Finds the rows of an instruction table that an encoding can be, for disassemblers.
//
// A row is the bits that it fixes, and a mask of them. Where rows overlap, the one that fixes more
// bits is the special case and comes first. A target with encodings of many lengths packs whatever
// selects the row (prefix, opcode, extension) into the word.
#pragma once

#include "compiler/target/description.h"

#include <vector>

namespace nj {

class EncodingMatcher {
public:
  struct Pattern {
    Opcode opcode;
    std::uint32_t bits;
    std::uint32_t mask;
  };

  /// The eight bits from `keyShift` upwards should tell most rows apart.
  EncodingMatcher(std::vector<Pattern> patterns, unsigned keyShift);

  /// Offers each row that agrees with `word` to `accepts`, until that returns true. Rows that fix
  /// equally many bits come in table order.
  template <typename Accepts>
  bool find(std::uint32_t word, Accepts&& accepts) const {
    for (const Pattern& pattern : byKey_[word >> keyShift_ & 0xFF])
      if ((word & pattern.mask) == pattern.bits && accepts(pattern.opcode))
        return true;
    return false;
  }

private:
  std::array<std::vector<Pattern>, 256> byKey_;
  unsigned keyShift_;
};

} // namespace nj
