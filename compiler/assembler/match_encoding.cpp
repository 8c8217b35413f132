#include "compiler/assembler/match_encoding.h"

#include <algorithm>
#include <bit>

namespace nj {

EncodingMatcher::EncodingMatcher(std::vector<Pattern> patterns, unsigned keyShift)
    : keyShift_(keyShift) {
  std::ranges::sort(patterns, {}, [](const Pattern& pattern) {
    return std::pair(-std::popcount(pattern.mask), pattern.opcode);
  });
  for (const Pattern& pattern : patterns)
    for (std::uint32_t key = 0; key < byKey_.size(); ++key)
      if (((key ^ pattern.bits >> keyShift) & pattern.mask >> keyShift & 0xFF) == 0)
        byKey_[key].push_back(pattern);
}

} // namespace nj
