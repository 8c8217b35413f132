#include "compiler/mc/emitter.h"

#include "compiler/support/error.h"

namespace nj {

std::uint8_t ObjectFormat::flagsOf(std::uint8_t kind) const {
  using enum FixupRow::Flag;
  constexpr std::array<std::uint8_t, Fixup::FirstOfTarget> shared = {
      Plain, Plain | Relative, Plain | ThreadLocal, Plain | NeedsLinker | KeepsSymbol,
      Plain | ThreadLocal};
  if (kind == Fixup::Explicit)
    return NeedsLinker | KeepsSymbol;
  const std::uint8_t own =
      kind < Fixup::FirstOfTarget ? shared[kind] : fixups[kind - Fixup::FirstOfTarget].flags;
  return (own & ThreadLocal) != 0 ? own | NeedsLinker | KeepsSymbol : own;
}

std::string_view ObjectFormat::suffixOf(std::uint8_t kind) const {
  return kind < Fixup::FirstOfTarget ? fixupSuffixes[kind]
                                     : fixups[kind - Fixup::FirstOfTarget].suffix;
}

void ObjectFormat::checkDatum(std::uint8_t kind, unsigned bytes) const {
  // Such a field is part of a word, and the target writes all of that.
  if ((flagsOf(kind) & FixupRow::Plain) == 0 && bytes < 4)
    throw Unsupported("a value with this relocation operator needs at least four bytes");
}

} // namespace nj
