// The other spellings of ARM's instructions.
#pragma once

#include "compiler/assembler/matcher.h"

namespace nj::arm {

/// The instruction table with its aliases.
MatchTables matchTables();

/// An instruction that does the same with the negated, or else the inverted, immediate. It is taken
/// when only it can hold its immediate.
struct OppositeRow {
  Opcode opcode;
  Opcode opposite;
  bool negates;

  constexpr std::uint32_t change(std::uint32_t value) const { return negates ? -value : ~value; }
};

std::span<const OppositeRow> oppositeRows();

} // namespace nj::arm
