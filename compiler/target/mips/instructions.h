// MIPS64's opcodes, and the kinds of field that instructions.def is written in.
#pragma once

#include "compiler/target/mips/registers.h"

namespace nj::mips {

enum : Opcode {
  lastGeneric = generic::count - 1,
#define ROW(NAME, ...) NAME,
#include "compiler/target/mips/instructions.def"
#undef ROW
  opcodeCount
};

/// A property of rows: the next instruction runs before this one takes effect.
constexpr std::uint32_t Delayed = property::FirstOfTarget;
/// Without an encoding. The code generator makes it, and only its emitter takes it apart.
constexpr std::uint32_t Composite = property::FirstOfTarget << 1;
/// Without an encoding, and only for the assembler.
constexpr std::uint32_t Macro = property::FirstOfTarget << 2;

/// What a processor may have beyond MIPS III.
enum Feature : std::uint32_t { MipsIV = 1, Release1 = 2, Release2 = 4 };

/// An operand's place and form in the encoding. Immediates are plain values, never encoded ones.
enum Field : std::uint8_t {
  NotEncoded,
  /// Registers of any class, at bits 21, 16, 11 and 6; and one that stands at both 16 and 11.
  Rs,
  Rt,
  Rd,
  Fd,
  RtAndRd,
  Signed16,
  Unsigned16,
  Shift,
  /// A bit field. The high forms count from 32, and an insertion encodes where the field ends.
  Position,
  PositionHigh,
  Size,
  SizeHigh,
  SizeAsEnd,
  SizeAsEndHigh,
  /// A distance from the delay slot, and an address within its 256 MB.
  NearTarget,
  FarTarget,
  /// $fcc0 to $fcc7.
  TestedCode,
  WrittenCode,
  /// A register of a coprocessor, known by its number alone, and a further number for it.
  Control,
  Selector,
  Hint,
  TrapCode,
  BreakCode,
  CallCode,
  /// Any number, in a row without an encoding.
  Number,
  fieldCount
};

struct FieldRow {
  std::uint8_t shift;
  std::uint8_t width;
  std::int64_t least;
  std::int64_t most;
  /// For messages.
  std::string_view expected;
};

inline constexpr std::array<FieldRow, fieldCount> fields = {{
    {0, 0, INT64_MIN, INT64_MAX, ""},
    {21, 5, 0, 31, ""},
    {16, 5, 0, 31, ""},
    {11, 5, 0, 31, ""},
    {6, 5, 0, 31, ""},
    {11, 10, 0, 31, ""},
    {0, 16, -0x8000, 0x7FFF, "a number from -32768 to 32767"},
    {0, 16, 0, 0xFFFF, "a number from 0 to 65535"},
    {6, 5, 0, 31, "a number from 0 to 31"},
    {6, 5, 0, 31, "a position from 0 to 31"},
    {6, 5, 32, 63, "a position from 32 to 63"},
    {11, 5, 1, 32, "a size from 1 to 32"},
    {11, 5, 33, 64, "a size from 33 to 64"},
    {11, 5, 1, 32, "a size from 1 to 32"},
    {11, 5, 1, 64, "a size from 1 to 64"},
    {0, 16, -0x20000, 0x1FFFC, "a label, or a multiple of 4 within 128 kB"},
    {0, 26, 0, 0xFFFFFFC, "a label, or a multiple of 4 below 256 MB"},
    {18, 3, 0, 7, "a condition code from $fcc0 to $fcc7"},
    {8, 3, 0, 7, "a condition code from $fcc0 to $fcc7"},
    {11, 5, 0, 31, "a register number from $0 to $31"},
    {0, 3, 0, 7, "a number from 0 to 7"},
    {16, 5, 0, 31, "a number from 0 to 31"},
    {6, 10, 0, 0x3FF, "a code from 0 to 1023"},
    {16, 10, 0, 0x3FF, "a code from 0 to 1023"},
    {6, 20, 0, 0xFFFFF, "a code from 0 to 1048575"},
    {0, 0, INT64_MIN, INT64_MAX, "a number"},
}};

constexpr bool isRegisterField(std::uint8_t field) {
  return field >= Rs && field <= RtAndRd;
}

/// The bits of the encoding that the field fills.
constexpr std::uint32_t maskOf(std::uint8_t field) {
  return ((1U << fields[field].width) - 1) << fields[field].shift;
}

constexpr bool fitsSigned16(std::int64_t value) {
  return value >= -0x8000 && value <= 0x7FFF;
}

extern const TargetDescription description;

inline const InstructionRow& rowOf(Opcode opcode) {
  return description.instructions[opcode];
}

} // namespace nj::mips
