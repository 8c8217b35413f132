// One instruction with its operands, as the emitter, the parser and the disassembler all hand it to
// the encoder and the printer.
#pragma once

#include "compiler/target/x86/instructions.h"

namespace nj::x86 {

/// Prefixes that assembly may put before any row.
namespace prefix {
enum : std::uint8_t {
  Locked = 1,
  Repeat = 2,
  RepeatUnequal = 4,
  NoTrack = 8,
  /// No byte: a branch or an address keeps a displacement of 32 bits.
  KeepLong = 16
};
}

struct Operation {
  Opcode opcode = 0;
  Condition condition = always;
  std::uint8_t prefixes = 0;
  /// Those of the row. A value of any kind but Immediate is not known yet, and its id means what
  /// the maker of the operation likes.
  const Operand* operands = nullptr;

  const InstructionRow& row() const { return rows[opcode]; }
};

/// The four operands of an address, by name.
struct AddressView {
  explicit AddressView(const Operand* first)
      : base(registerOf(first[baseOperand])), index(registerOf(first[indexOperand])),
        segment(static_cast<Register>(first[scaleOperand].value >> 8)),
        scale(static_cast<unsigned>(first[scaleOperand].value & 0xFF)),
        displacement(first[displacementOperand]) {}

  Register base;
  Register index;
  Register segment;
  unsigned scale;
  const Operand& displacement;

private:
  static Register registerOf(const Operand& operand) {
    return operand.isRegister() ? operand.id : noRegister;
  }
};

/// The prefix bytes of the segment registers, from ES on.
inline constexpr std::array<std::uint8_t, 6> segmentPrefixes = {0x26, 0x2E, 0x36, 0x3E, 0x64, 0x65};
/// The bytes for encoding::PrefixMask.
inline constexpr std::array<std::uint8_t, 4> opcodePrefixes = {0, 0x66, 0xF3, 0xF2};

constexpr std::int64_t signExtended(std::int64_t value, unsigned bytes) {
  const unsigned unused = 64 - 8 * bytes;
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(value) << unused) >> unused;
}

constexpr bool fitsSigned(std::int64_t value, unsigned bytes) {
  return signExtended(value, bytes) == value;
}

/// How many bytes follow the opcode and the address for this operand.
constexpr unsigned trailingBytes(const OperandRow& operand) {
  switch (placeOf(operand)) {
  case Place::Immediate:
  case Place::Relative:
    return bankOf(operand) == Quad ? 4 : 1U << bankOf(operand);
  case Place::SmallImmediate:
    return 1;
  case Place::WideImmediate:
  case Place::Absolute:
    return 8;
  default:
    return 0;
  }
}

} // namespace nj::x86
