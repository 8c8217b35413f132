// Encodes and prints one instruction, from its row of instructions.def.
//
// Neither knows any instruction by name, but for PUSH and POP of a single register. A value that
// does not fit its field is an InternalError, so a mistake in an earlier pass cannot become wrong
// code.
#pragma once

#include "compiler/machine/function.h"
#include "compiler/target/arm/instructions.h"

namespace nj::arm {

/// A branch's distance or a literal's place is left as zero.
std::uint32_t encode(const Instruction& instruction);

/// `label` stands for the block, symbol or literal that the instruction refers to, if any. The
/// mnemonic is followed by a blank.
std::string printAssembly(const Instruction& instruction, std::string_view label);

constexpr std::uint32_t conditionBits(Condition condition) {
  return (condition == always ? 14U : condition - 2U) << 28;
}

/// For a branch to `ahead` bytes after the program counter. Only BLXi can go to an odd half word.
constexpr std::uint32_t branchBits(std::int64_t ahead) {
  return static_cast<std::uint32_t>((ahead >> 2 & 0xFFFFFF) | (ahead & 2) << 23);
}

/// The bits of a signed offset in a field of one of the Offset kinds.
std::uint32_t offsetBits(Field field, std::int64_t offset);

/// The registers of a `{list}`.
std::span<const Operand> registerList(const Instruction& instruction);

} // namespace nj::arm
