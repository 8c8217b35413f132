// x86's opcodes, and the fields and encoding bits that instructions.def is written in.
#pragma once

#include "compiler/machine/function.h"
#include "compiler/target/x86/registers.h"

#include <bit>

namespace nj::x86 {

enum : Opcode {
  lastGeneric = generic::count - 1,
#define ROW(NAME, ...) NAME,
#include "compiler/target/x86/instructions.def"
  opcodeCount
};

/// An address is four operands in this order. A base or index that is absent is noRegister or an
/// immediate. The scale is 1, 2, 4 or 8, perhaps with a segment.
enum : unsigned { baseOperand, indexOperand, scaleOperand, displacementOperand, addressOperands };

constexpr std::int64_t inSegment(Register segment) {
  return std::int64_t{segment} << 8;
}
constexpr std::int64_t segmentFs = inSegment(FS);

/// What a symbol operand may stand for, beside its address and its distance from the thread
/// pointer.
namespace reference {
constexpr Operand::Reference nth(unsigned index) {
  return static_cast<Operand::Reference>(static_cast<unsigned>(Operand::Reference::FirstOfTarget) +
                                         index);
}
/// The entries of the global offset table that hold those two; relative to rip.
constexpr Operand::Reference gotEntry = nth(0);
constexpr Operand::Reference threadOffsetEntry = nth(1);
/// Its distance from the start of the module's thread-local block.
constexpr Operand::Reference moduleOffset = nth(2);
} // namespace reference

/// Where an operand goes in the encoding. OperandRow::field holds a Place and a Bank.
enum class Place : std::uint8_t {
  /// Tied to another operand, or a part of an address after its base.
  Nowhere,
  /// The two fields of the ModRM byte, and one register in both.
  Reg,
  Rm,
  RegAndRm,
  /// Added to the opcode.
  InOpcode,
  /// In a VEX prefix.
  Vvvv,
  /// Must be al, ax, eax or rax.
  Accumulator,
  /// The base of an address.
  Memory,
  /// The base of an address that is only a 64-bit displacement.
  Absolute,
  /// As wide as the bank, but a Quad is 32 bits with a sign.
  Immediate,
  /// Eight bits with a sign, which is extended to the bank's width.
  SmallImmediate,
  WideImmediate,
  /// The immediate 1, which the opcode implies.
  One,
  /// The distance from the end of the instruction, as a Byte or a Long.
  Relative,
};

constexpr std::uint8_t field(Place place, Bank bank = Byte) {
  return static_cast<std::uint8_t>(static_cast<unsigned>(place) << 4 | bank);
}
constexpr Place placeOf(const OperandRow& operand) {
  return static_cast<Place>(operand.field >> 4);
}
constexpr Bank bankOf(const OperandRow& operand) {
  return static_cast<Bank>(operand.field & 15);
}

/// InstructionRow::bits: the opcode in the low byte; then the digit that goes in ModRM's reg field,
/// or with SecondByte a whole byte; then these.
namespace encoding {
enum : std::uint32_t {
  /// The escape bytes before the opcode, and the prefix that is part of it. Both count as in VEX.
  M0F = 1U << 16,
  M38 = 2U << 16,
  M3A = 3U << 16,
  MapMask = 3U << 16,
  P66 = 1U << 18,
  PF3 = 2U << 18,
  PF2 = 3U << 18,
  PrefixMask = 3U << 18,
  Operand16 = 1U << 20,
  RexW = 1U << 21,
  SecondByte = 1U << 22,
  Vex = 1U << 23,
  Lock = 1U << 24,
  Address32 = 1U << 25,
  /// After a `wait`.
  Wait = 1U << 26,
  /// The condition is added to the opcode.
  Conditional = 1U << 27,
  /// Another row, perhaps with a prefix, has the same bytes and text. This one tells the code
  /// generator more, and is never matched or disassembled.
  Twin = 1U << 28,
  /// Its 32-bit register may be written as the 64-bit one, which makes no difference.
  AnyWidth = 1U << 29,
  /// After a `rep`.
  Repeat = 1U << 30,
};
} // namespace encoding

/// A property: the emitter writes several instructions for it.
constexpr std::uint32_t Sequence = property::FirstOfTarget;

/// InstructionRow::features. The modes are features too.
namespace feature {
enum : std::uint32_t {
#define FEATURE(NAME, BIT, ...) NAME = 1U << (BIT),
#include "compiler/target/x86/features.def"
#undef FEATURE
};
} // namespace feature

/// The row that does to values of `bytes` bytes what this one does to 32 bits.
constexpr Opcode sized(Opcode row32, unsigned bytes) {
  return static_cast<Opcode>(row32 + std::countr_zero(bytes) - 2);
}

/// All rows, by opcode.
extern const std::array<InstructionRow, opcodeCount> rows;

/// The row that reads from an address what this one reads from its last source register, or 0. The
/// address takes that register's place among the operands. Packed SSE rows need it aligned.
Opcode memoryForm(Opcode opcode);

/// Rows with the same operands and meaning that are shorter if the operands fit, best first; or 0.
std::array<Opcode, 2> shortForms(Opcode opcode);

extern const TargetDescription description;

} // namespace nj::x86
