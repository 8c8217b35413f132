// Where each kind of field lies in an instruction, and how it is written. The encoder, the printer,
// the operand reader, the disassembler and the checks of the table all go by this.
#pragma once

#include "compiler/target/arm/instructions.h"

namespace nj::arm {

struct FieldRow {
  std::uint32_t mask = 0;
  /// For messages.
  std::string_view expected = {};
  /// A plain field holds its value, less `least`, in the bits of the mask from the lowest up. It is
  /// written as a name, or else as the prefix and the value, unless it has a form of its own.
  bool isPlain = false;
  std::string_view prefix = "#";
  std::uint8_t least = 0;
  std::span<const std::string_view> names = {};

  constexpr std::int64_t most() const { return least + (1LL << std::popcount(mask)) - 1; }
};

constexpr std::uint32_t addsOffset = 1U << 23;
constexpr std::uint32_t setsFlagsBit = 1U << 20;
constexpr std::uint32_t conditionMask = 15U << 28;

inline constexpr std::array<std::string_view, 4> shiftNames = {"lsl", "lsr", "asr", "ror"};
/// The letters of StatusFields and InterruptFlags, from the lowest bit up.
constexpr std::string_view statusLetters = "cxsf";
constexpr std::string_view interruptLetters = "fia";
/// In StatusFields: the saved status register, not the current one.
constexpr std::int64_t savedStatus = 16;

// clang-format off
inline constexpr std::string_view statusNames[] = {"apsr", "spsr"};
inline constexpr std::string_view endiannessNames[] = {"le", "be"};
inline constexpr std::string_view barrierNames[] = {
    "", "", "oshst", "osh", "", "", "nshst", "nsh", "", "", "ishst", "ish", "", "", "st", "sy"};
inline constexpr std::string_view vfpSystemNames[] = {
    "fpsid", "fpscr", "", "", "", "", "mvfr1", "mvfr0", "fpexc", "fpinst", "fpinst2", "", "", "", "", ""};

inline constexpr auto fields = [] {
  std::array<FieldRow, fieldCount> rows{};
  rows[Rd]          = {0xF000};
  rows[Rn]          = {0xF0000};
  rows[Rs]          = {0xF00};
  rows[Rm]          = {0xF};
  rows[IndexRm]     = {0xF};
  rows[Vd]          = {0x40F000};
  rows[Vn]          = {0xF0080};
  rows[Vm]          = {0x2F};
  rows[Modified]    = {0xFFF, "an immediate of eight bits, rotated by an even amount"};
  rows[ShiftBy]     = {0xFE0, "a shift"};
  rows[ShiftKind]   = {0x60, "a shift"};
  rows[Rotation]    = {0xC00, "a rotation by 0, 8, 16 or 24"};
  rows[Offset12]    = {addsOffset | 0xFFF, "an offset from -4095 to 4095"};
  rows[Offset8]     = {addsOffset | 0xF0F, "an offset from -255 to 255"};
  rows[OffsetVfp]   = {addsOffset | 0xFF, "an offset from -1020 to 1020 that is a multiple of 4"};
  rows[ScaledIndex] = {addsOffset | 0xFE0};
  rows[PlainIndex]  = {addsOffset};
  rows[Literal12]   = {addsOffset | 0xFFF, "a label"};
  rows[Literal8]    = {addsOffset | 0xF0F, "a label"};
  rows[LiteralVfp]  = {addsOffset | 0xFF, "a label"};
  rows[Address]     = {0xC00FFF, "a label"};
  rows[FarAddress]  = {0xC00FFF, "a label"};
  rows[Branch24]    = {0xFFFFFF, "a label, or a distance within 32 MB that is a multiple of 4"};
  rows[Branch25]    = {0x1FFFFFF, "a label, or an even distance within 32 MB"};

  rows[SignedWidth]       = {0x1F0000, "a width from 1 to 32", true, "#", 1};
  rows[UnsignedWidth]     = {0x1F0000, "a width from 0 to 31", true};
  rows[SignedHalfWidth]   = {0xF0000, "a width from 1 to 16", true, "#", 1};
  rows[UnsignedHalfWidth] = {0xF0000, "a width from 0 to 15", true};
  rows[LowestBit]         = {0xF80, "a bit from 0 to 31", true};
  rows[HalfWord]          = {0xF0FFF, "an immediate from 0 to 65535, :lower16: or :upper16:", true};
  rows[Number24]          = {0xFFFFFF, "an immediate from 0 to 16777215", true};
  rows[Number16]          = {0xFFF0F, "an immediate from 0 to 65535", true};
  rows[Number4]           = {0xF, "an immediate from 0 to 15", true};
  rows[Mode]              = {0x1F, "a mode from 0 to 31", true};
  rows[Coprocessor]       = {0xF00, "a coprocessor from p0 to p15", true, "p"};
  rows[CRd]               = {0xF000, "a coprocessor register from c0 to c15", true, "c"};
  rows[CRn]               = {0xF0000, rows[CRd].expected, true, "c"};
  rows[CRm]               = {0xF, rows[CRd].expected, true, "c"};
  rows[Opcode1]           = {0xE00000, "an opcode from 0 to 7", true};
  rows[WideOpcode1]       = {0xF00000, "an opcode from 0 to 15", true};
  rows[Opcode2]           = {0xE0, "an opcode from 0 to 7", true};
  rows[PairOpcode]        = {0xF0, "an opcode from 0 to 15", true};
  rows[Option]            = {0xFF, "an option from 0 to 255", true, ""};
  rows[Lane]              = {0x200000, "the lane 0 or 1", true, ""};
  rows[StatusRegister]    = {0x400000, "apsr, cpsr or spsr", true, "", 0, statusNames};
  rows[Endianness]        = {0x200, "be or le", true, "", 0, endiannessNames};
  rows[BarrierOption]     = {0xF, "a kind of barrier, such as sy or ish", true, "#", 0, barrierNames};
  rows[VfpSystemRegister] = {0xF0000, "a system register, such as fpscr", true, "", 0, vfpSystemNames};

  // With forms of their own. An `asr #32` is held as 0, and SaturateShift's lowest bit means asr.
  rows[SaturateShift]  = {0xFC0, "lsl #0 to #31, or asr #1 to #32", true};
  rows[LeftShift]      = {0xF80, "lsl #0 to #31", true};
  rows[RightShift]     = {0xF80, "asr #1 to #32", true};
  // Written as the width from the LowestBit before it.
  rows[TopBit]         = {0x1F0000, "a width of at least 1 that ends within the word", true};
  rows[StatusFields]   = {0x4F0000, "a status register and its fields, such as cpsr_fc", true};
  rows[InterruptFlags] = {0x1C0, "any of the letters a, i and f", true};
  rows[FloatImmediate] = {0xF000F, "a float that fits eight bits, such as #1.0 or #-0.25", true};
  // See fractionField().
  rows[Fraction16]     = {0x2F, "from 0 to 16 bits of fraction", true};
  rows[Fraction32]     = {0x2F, "from 1 to 32 bits of fraction", true};
  return rows;
}();
// clang-format on

/// Signed or unsigned.
constexpr bool fitsWord(std::int64_t value) {
  return value >= INT32_MIN && value <= UINT32_MAX;
}

/// Spreads the low bits of `value` over those of the mask, and gathers them again.
constexpr std::uint32_t deposit(std::uint32_t value, std::uint32_t mask) {
  std::uint32_t bits = 0;
  for (; mask != 0; mask &= mask - 1, value >>= 1)
    bits |= (value & 1) * (mask & -mask);
  return bits;
}
constexpr std::uint32_t extract(std::uint32_t bits, std::uint32_t mask) {
  std::uint32_t value = 0;
  for (std::uint32_t place = 1; mask != 0; mask &= mask - 1, place <<= 1)
    value |= (bits & mask & -mask) != 0 ? place : 0;
  return value;
}

/// A fixed-point field holds the bits before the point, with the lowest bit of that number on top.
constexpr std::int64_t fractionField(std::uint8_t field, std::int64_t fractionBits) {
  const std::int64_t whole = (field == Fraction16 ? 16 : 32) - fractionBits;
  return whole >> 1 | (whole & 1) << 4;
}
constexpr std::int64_t fractionBits(std::uint8_t field, std::int64_t held) {
  return (field == Fraction16 ? 16 : 32) - ((held & 15) << 1 | held >> 4);
}

/// A FloatImmediate is a sign, three bits of exponent and four of fraction.
constexpr double floatImmediate(std::int64_t held) {
  const auto size = static_cast<double>((16 + (held & 15)) << ((held >> 4 & 7) ^ 4)) / 128;
  return (held & 0x80) != 0 ? -size : size;
}

/// The class of the registers in a row's {list}, and the bits that they fill.
constexpr ClassId listClass(const InstructionRow& row) {
  if ((row.bits & 1U << 26) == 0)
    return Core;
  return (row.bits & 0x100) != 0 ? Double : Single;
}
constexpr std::uint32_t listMask(const InstructionRow& row) {
  return std::array<std::uint32_t, 3>{0xFFFF, 0x40F0FF, 0x40F0FE}[listClass(row)];
}

/// Whether the operand is the register after the one before it.
constexpr bool isSecondOfPair(const OperandRow& operand) {
  return operand.field == NotEncoded && operand.tiedTo < 0 &&
         (operand.role == OperandRow::Role::Def || operand.role == OperandRow::Role::Use);
}

} // namespace nj::arm
