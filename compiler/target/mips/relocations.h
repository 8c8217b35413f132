// The kinds of relocations.def. One number serves as Operand::Reference and as Fixup::kind.
#pragma once

#include "compiler/mc/object.h"

namespace nj::mips {

enum Relocation : std::uint8_t {
  NoRelocation = Fixup::Absolute,
  lastShared = Fixup::FirstOfTarget - 1,
#define RELOCATION(NAME, ...) NAME,
#include "compiler/target/mips/relocations.def"
#undef RELOCATION
  relocationLimit
};

/// Such as "%hi("; empty if the symbol stands bare.
constexpr std::string_view openingOf(Relocation relocation) {
  constexpr std::array openings = {
#define RELOCATION(NAME, OPENING, ...) std::string_view(OPENING),
#include "compiler/target/mips/relocations.def"
#undef RELOCATION
  };
  return relocation <= lastShared ? "" : openings[relocation - lastShared - 1];
}

/// The 16 bits that Low to Highest take from a number, or all of it for another kind.
constexpr std::int64_t partOf(Relocation relocation, std::int64_t value) {
  if (relocation < Low || relocation > Highest)
    return value;
  const int shift = 16 * (relocation - Low);
  const std::uint64_t signs = 0x8000'8000'8000 & ((std::uint64_t{1} << shift) - 1);
  return static_cast<std::int16_t>((static_cast<std::uint64_t>(value) + signs) >> shift);
}

inline Operand symbolOperand(SymbolId symbol, Relocation relocation) {
  Operand operand = nj::symbolOperand(symbol);
  operand.reference = static_cast<Operand::Reference>(relocation);
  return operand;
}

inline Relocation relocationOf(const Operand& symbol) {
  return static_cast<Relocation>(symbol.reference);
}

} // namespace nj::mips
