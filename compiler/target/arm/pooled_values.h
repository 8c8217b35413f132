// The values of `ldr r0, =value`, which wait for the next `.ltorg` of their section or for the end
// of the input.
#pragma once

#include "compiler/assembler/syntax.h"

#include <map>
#include <tuple>

namespace nj::arm {

class PooledValues {
public:
  explicit PooledValues(assembler::Host& host) : host_(host) {}

  /// The label that the value will have, in the present section. Equal values share one.
  SymbolId add(const Sum& value, unsigned bytes);
  /// Appends those of one section, and those of all.
  void place(SectionId section);
  void placeAll();

private:
  struct Entry {
    Sum value;
    unsigned bytes;
    SymbolId label;
    Origin origin;
  };
  struct Pool {
    std::vector<Entry> entries;
    std::map<std::tuple<SymbolId, SymbolId, std::int64_t, std::uint8_t, unsigned>, SymbolId> labels;
  };

  assembler::Host& host_;
  std::map<SectionId, Pool> pools_;
};

} // namespace nj::arm
