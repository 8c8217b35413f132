// instructions.def as an array that can be read at compile time. It is slow to compile, so code
// that only needs it at run time uses `rows`.
#pragma once

#include "compiler/target/generic_rows.h"
#include "compiler/target/x86/instructions.h"

/// The words that the table is written in.
namespace nj::x86::table {

using namespace property;
using namespace encoding;
using namespace feature;
using Role = OperandRow::Role;
using enum Place;

constexpr std::uint32_t F = ClobbersFlags | CanSetFlags;
constexpr std::uint32_t Tests = Compare | WritesFlags;
constexpr std::uint32_t Jumps = Terminator | Branch | Predicable;
constexpr std::uint32_t Updates = Loads | Stores;
/// Has fixed registers, which follow the row's operands.
constexpr std::uint32_t Fixed = Variadic;
/// Does more than the properties can say.
constexpr std::uint32_t Opaque = SideEffects | Loads | Stores | F | Variadic;

constexpr std::uint32_t digit(std::uint32_t value) {
  return value << 8;
}
constexpr std::uint32_t then(std::uint32_t byte) {
  return SecondByte | byte << 8;
}

// By width: the bank; the prefixes; and those with the low bit that most opcodes set for all but
// bytes.
constexpr Bank bank8 = Byte, bank16 = Word, bank32 = Long, bank64 = Quad;
constexpr std::uint32_t size8 = 0, size16 = Operand16, size32 = 0, size64 = RexW;
constexpr std::uint32_t wide8 = 0, wide16 = size16 | 1, wide32 = 1, wide64 = size64 | 1;

constexpr ClassId classOf(Bank bank) {
  return bank <= Quad ? Gpr : bank == Sse ? Xmm : Special;
}
constexpr OperandRow out(Place place, Bank bank) {
  return {Role::Def, classOf(bank), field(place, bank)};
}
constexpr OperandRow in(Place place, Bank bank) {
  return {Role::Use, classOf(bank), field(place, bank)};
}
constexpr OperandRow tied(Bank bank, std::int8_t index = 0) {
  return {Role::Use, classOf(bank), field(Nowhere, bank), index};
}
constexpr OperandRow imm(Bank bank, Place place = Immediate) {
  return {Role::Literal, 0, field(place, bank)};
}

// clang-format off
constexpr OperandRow
    base{Role::Base, Gpr, field(Memory)}, noBase{Role::Base, Gpr, field(Absolute)},
    scaledIndex{Role::Base, Gpr}, scale{Role::Immediate}, displacement{Role::Literal},
    imm8 = imm(Byte), outX = out(Reg, Sse), inX = in(Rm, Sse), tiedX = tied(Sse),
    outMm = out(Reg, Mmx), inMm = in(Rm, Mmx), stack = in(Rm, Stack),
    block8{Role::Block, 0, field(Relative, Byte)}, block32{Role::Block, 0, field(Relative, Long)},
    symbol32{Role::Symbol, 0, field(Relative, Long)};
// clang-format on

/// Only 64-bit mode has a REX prefix.
constexpr std::uint32_t modeOf(std::uint32_t encoded) {
  return (encoded & RexW) != 0 ? std::uint32_t{Mode64} : 0;
}

inline constexpr auto allRows = withGenericRows({
#define ROW(NAME, SYNTAX, BITS, PROPERTIES, ...)                                                   \
  {.name = {#NAME, sizeof #NAME - 1},                                                              \
   .syntax = {SYNTAX, sizeof(SYNTAX) - 1},                                                         \
   .bits = (BITS),                                                                                 \
   .properties = (PROPERTIES),                                                                     \
   .operands = {__VA_ARGS__},                                                                      \
   .features = (NEEDS) | modeOf(BITS)},
#include "compiler/target/x86/instructions.def"
});
static_assert(allRows.size() == opcodeCount);

} // namespace nj::x86::table
