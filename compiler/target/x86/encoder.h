// Turns an operation into bytes. Where there is a choice it makes llvm-mc's, so that the two can be
// compared byte for byte.
#pragma once

#include "compiler/target/x86/operation.h"

#include <string>

namespace nj::x86 {

/// Bytes that await the value of an operand.
struct Hole {
  std::uint8_t operand;
  std::uint8_t offset;
  std::uint8_t bytes;
  /// The kind of fixup for a symbol without a suffix, and for one with @GOTPCREL alone.
  std::uint8_t kind;
  std::uint8_t gotKind;
  /// Added to the value, as a distance counts from the end of the instruction.
  std::int8_t bias;

  /// For a symbol whose suffix asks for `written`.
  std::uint8_t fixupKind(std::uint8_t written, std::int64_t addend) const;
};

struct Encoded {
  static constexpr unsigned mostBytes = 15;

  /// With room for too many prefixes.
  std::array<char, 32> data;
  std::uint8_t size = 0;
  std::uint8_t holeCount = 0;
  std::array<Hole, 2> allHoles;

  std::string_view bytes() const { return {data.data(), size}; }
  std::span<const Hole> holes() const { return {allHoles.data(), holeCount}; }
};

/// Whether an immediate operand can hold the value.
bool immediateFits(const OperandRow& operand, std::int64_t value);

/// The shortest row for these operands. Branches, and immediates that are not known yet, stay long.
Opcode shortestForm(const Operation& operation);

/// The row with one byte for the operand that is not known yet, or 0 if there is none.
Opcode briefForm(const Operation& operation);

/// Throws Unsupported for what only the whole instruction shows to be impossible, such as %ah with
/// a REX prefix.
Encoded encode(const Operation& operation);

/// As few no-operations as fill `count` bytes.
void appendNops(std::string& bytes, std::uint64_t count);

} // namespace nj::x86
