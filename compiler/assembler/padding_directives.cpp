// Alignment, space, and moving on to an offset.
#include "compiler/assembler/assembler.h"
#include "compiler/mc/formulas.h"

#include <bit>
#include <limits>

namespace nj::assembler {
namespace {

using Kind = Stretch::Kind;

/// Added to the size of the pattern in an alignment directive's variant.
enum { ByPower = 0x10, ByDialect = 0x20, PatternMask = 0xF };

std::uint64_t readPattern(Assembler& assembler, Cursor& cursor, unsigned bytes) {
  const char* start = cursor.position();
  const std::int64_t value = assembler.constant(cursor);
  if (!fitsEitherWay(value, bytes))
    assembler.warn(start, "the value is cut to " + std::to_string(8 * bytes) + " bits");
  return bytes < 8 ? value & ((std::uint64_t{1} << 8 * bytes) - 1) : value;
}

/// .p2align power[, pattern[, limit]]
void align(Assembler& assembler, Cursor& cursor, int variant) {
  constexpr int largestPower = 31;
  const char* start = cursor.position();
  const bool isPower =
      (variant & ByPower) != 0 || ((variant & ByDialect) != 0 && assembler.dialect.alignsByPower);
  std::int64_t alignment = 4;
  if (isPower && !cursor.atEnd())
    alignment =
        std::int64_t{1} << assembler.constantIn(cursor, 0, largestPower, "the power of two");
  else if (!isPower)
    alignment = std::max<std::int64_t>(
        assembler.constantIn(cursor, 0, std::int64_t{1} << largestPower, "the alignment"), 1);
  if (!std::has_single_bit<std::uint64_t>(alignment))
    throw SyntaxError(start, "the alignment must be a power of two");
  Stretch stretch{.kind = Kind::Alignment, .value = {.addend = alignment}};
  if (cursor.accept(',') && cursor.peek() != ',') {
    stretch.patternBytes = variant & PatternMask;
    stretch.pattern = readPattern(assembler, cursor, stretch.patternBytes);
  }
  if (cursor.accept(','))
    if (const auto limit =
            assembler.constantIn(cursor, 0, std::numeric_limits<std::uint32_t>::max(), "the limit"))
      stretch.limit = limit;
  // Compilers ask for the one-byte no-operation, and expect longer ones.
  std::string nop;
  assembler.object().appendNops(nop, 1);
  if (stretch.patternBytes == 1 && static_cast<char>(stretch.pattern) == nop[0] &&
      (assembler.present().flags & SHF_EXECINSTR) != 0)
    stretch.pattern = stretch.patternBytes = 0;
  if (alignment > 1)
    assembler.emitStretch(stretch);
}

/// .space count[, pattern]
void space(Assembler& assembler, Cursor& cursor, int bytes) {
  Stretch stretch{.kind = Kind::Fill,
                  .value = assembler.expression(cursor),
                  .patternBytes = static_cast<std::uint8_t>(bytes)};
  if (cursor.accept(','))
    stretch.pattern = readPattern(assembler, cursor, bytes);
  assembler.emitStretch(stretch);
}

/// .fill count[, size[, pattern]]. Only four bytes of the pattern count, as in GNU as.
void fill(Assembler& assembler, Cursor& cursor, int /*variant*/) {
  Stretch stretch{.kind = Kind::Fill, .value = assembler.expression(cursor), .patternBytes = 1};
  if (cursor.accept(',') && cursor.peek() != ',')
    stretch.patternBytes = assembler.constantIn(cursor, 0, 8, "the size");
  if (cursor.accept(','))
    stretch.pattern = readPattern(assembler, cursor, std::min<unsigned>(stretch.patternBytes, 4));
  if (stretch.patternBytes != 0)
    assembler.emitStretch(stretch);
}

/// .nops count
void nops(Assembler& assembler, Cursor& cursor, int /*variant*/) {
  const std::int64_t count = assembler.constantIn(cursor, 0, 1 << 30, "the count");
  assembler.input.spend(count);
  std::string bytes;
  assembler.object().appendNops(bytes, count);
  assembler.emitBytes(bytes);
}

/// .org offset[, byte]
void origin(Assembler& assembler, Cursor& cursor, int /*variant*/) {
  const Value offset = assembler.expression(cursor);
  advanceTo(assembler, offset, cursor.accept(',') ? readPattern(assembler, cursor, 1) : 0);
}

void even(Assembler& assembler, Cursor& /*cursor*/, int /*variant*/) {
  assembler.emitStretch({.kind = Kind::Alignment, .value = {.addend = 2}});
}

constexpr Directive directives[] = {
    {".align", align, ByDialect | 1},
    {".balign", align, 1},
    {".balignw", align, 2},
    {".balignl", align, 4},
    {".p2align", align, ByPower | 1},
    {".p2alignw", align, ByPower | 2},
    {".p2alignl", align, ByPower | 4},
    {".even", even},
    {".space", space, 1},
    {".skip", space, 1},
    {".zero", space, 1},
    {".ds", space, 2},
    {".ds.b", space, 1},
    {".ds.w", space, 2},
    {".ds.l", space, 4},
    {".dcb", space, 2},
    {".dcb.b", space, 1},
    {".dcb.w", space, 2},
    {".dcb.l", space, 4},
    {".fill", fill},
    {".nops", nops},
    {".org", origin},
};

} // namespace

void advanceTo(Assembler& assembler, const Sum& offset, std::uint8_t byte) {
  // A known distance, as in `. = . + 4`, leaves the labels after it at known distances too.
  if (offset.symbol != noSymbol && offset.minus == noSymbol) {
    const auto count =
        assembler.symbols.knownValue({offset.symbol, assembler.label(), offset.addend});
    if (count && *count >= 0)
      return assembler.emitStretch(
          {.kind = Kind::Fill, .value = {.addend = *count}, .patternBytes = 1, .pattern = byte});
  }
  assembler.emitStretch(
      {.kind = Kind::Advance, .value = offset, .patternBytes = 1, .pattern = byte});
}

std::span<const Directive> paddingDirectives() {
  return directives;
}

} // namespace nj::assembler
