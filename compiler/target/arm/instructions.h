// ARM's opcodes, and the kinds of field that instructions.def is written in.
#pragma once

#include "compiler/target/arm/registers.h"

#include <bit>
#include <optional>

namespace nj::arm {

enum : Opcode {
  lastGeneric = generic::count - 1,
#define ROW(NAME, ...) NAME,
#include "compiler/target/arm/instructions.def"
#undef ROW
  opcodeCount
};

/// An operand's place and form in the encoding. Immediates are plain values, never encoded ones.
enum Field : std::uint8_t {
  /// Tied to another operand, the second register of a pair, or a jump table.
  NotEncoded,
  /// Core registers at bits 12, 16, 8 and 0.
  Rd,
  Rn,
  Rs,
  Rm,
  /// Rm, printed with the sign and shift that the next operand gives.
  IndexRm,
  /// Single or double registers, as the operand's class says.
  Vd,
  Vn,
  Vm,
  /// Eight bits rotated right by an even amount; given as an unsigned 32-bit value.
  Modified,
  /// packShift() with an amount from 1 to 31, and a Shift alone.
  ShiftBy,
  ShiftKind,
  /// 0, 8, 16 or 24.
  Rotation,
  /// The bits to saturate to: 1 to 32, and 0 to 31.
  SignedWidth,
  UnsignedWidth,
  /// Signed byte offsets: up to 4095, up to 255, and multiples of 4 up to 1020.
  Offset12,
  Offset8,
  OffsetVfp,
  /// packShift() (0 for none) and perhaps subtractIndex; and 0 or subtractIndex.
  ScaledIndex,
  PlainIndex,
  /// A pool entry, within the reach of Offset12 or OffsetVfp.
  Literal12,
  LiteralVfp,
  /// A block, a symbol, or a distance in bytes from the program counter.
  Branch24,

  // The code generator has no use for the rest. fields.h says what each holds.
  Literal8,
  Address,
  FarAddress,
  Branch25,
  SignedHalfWidth,
  UnsignedHalfWidth,
  SaturateShift,
  LeftShift,
  RightShift,
  LowestBit,
  TopBit,
  HalfWord,
  Number24,
  Number16,
  Number4,
  Mode,
  StatusRegister,
  StatusFields,
  InterruptFlags,
  Endianness,
  BarrierOption,
  Coprocessor,
  CRd,
  CRn,
  CRm,
  Opcode1,
  WideOpcode1,
  Opcode2,
  PairOpcode,
  Option,
  Lane,
  VfpSystemRegister,
  FloatImmediate,
  Fraction16,
  Fraction32,
  fieldCount,
};

enum Shift : std::uint8_t { Lsl, Lsr, Asr, Ror };

constexpr std::int64_t packShift(Shift kind, unsigned amount) {
  return kind << 5 | amount;
}
constexpr std::int64_t subtractIndex = 1 << 7;

/// Values that only assembly can ask for. A shift by an encoded 0 is `lsl #0`, `lsr #32`, `asr #32`
/// or `rrx`; the offset `#-0`; and a Modified field whose rotation is spelt out.
constexpr std::int64_t shiftByZeroField = 1 << 8;
constexpr std::int64_t minusZero = -(std::int64_t{1} << 40);
constexpr std::int64_t withRotation(std::uint32_t field) {
  return std::int64_t{1} << 40 | field;
}
constexpr bool hasRotation(std::int64_t modified) {
  return modified >> 12 == withRotation(0) >> 12;
}

/// The 12 bits that encode `value` as a Modified field, if any do.
constexpr std::optional<std::uint32_t> encodeModified(std::uint32_t value) {
  if (value < 256)
    return value;
  // The eight bits either start at the lowest set bit, or wrap round the end of the word.
  for (const std::uint32_t low : {value, value & ~63U}) {
    const int shift = std::countr_zero(low) & 30;
    if (const std::uint32_t bits = std::rotr(value, shift); bits < 256)
      return ((32 - shift) & 31) << 7 | bits;
  }
  return std::nullopt;
}

constexpr bool isModified(std::uint32_t value) {
  return encodeModified(value).has_value();
}

/// The lowest set bits of `value` that one Modified field can hold.
constexpr std::uint32_t lowestChunk(std::uint32_t value) {
  return value & (0xFFU << (std::countr_zero(value) & 30));
}

/// Whether a field of the Offset kinds can hold `offset`.
constexpr bool offsetFits(std::uint8_t field, std::int64_t offset) {
  const std::int64_t reach = field == Offset12 ? 4095 : field == Offset8 ? 255 : 1020;
  return offset >= -reach && offset <= reach && (field != OffsetVfp || offset % 4 == 0);
}

constexpr bool mentions(const InstructionRow& row, std::string_view text) {
  return row.syntax.find(text) != std::string_view::npos;
}

extern const TargetDescription description;

} // namespace nj::arm
