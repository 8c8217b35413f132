// Encodes, decodes and prints one instruction, from its row of instructions.def.
//
// The code generator, the assembler and the disassembler all come down to a Word. A value that does
// not fit its field is an InternalError here, so a mistake in an earlier pass cannot become wrong
// code.
#pragma once

#include "compiler/target/mips/instructions.h"
#include "compiler/target/mips/relocations.h"

#include <optional>

namespace nj {
struct MatchTables;
} // namespace nj

namespace nj::mips {

struct Word {
  Opcode opcode = SLL;
  /// Registers and numbers, in the order of the row. Tied operands are left out.
  std::array<std::int64_t, 4> operands = {ZERO, ZERO, 0};
  /// If there is one, the row's last encoded operand is the addend of `symbol`.
  Relocation relocation = NoRelocation;
  SymbolId symbol = noSymbol;
};

constexpr Word nop;

/// The index of the operand that may hold a symbol.
unsigned literalIndex(Opcode opcode);
/// Whether a number fits the field of its operand, given the operands before it.
bool fits(const Word& word, unsigned index);

/// A field with a relocation is left as zero.
std::uint32_t encode(const Word& word);
std::optional<Word> decode(std::uint32_t bits);

std::string registerText(Register reg);
/// If there is an `expression`, it stands for the literal operand, within the relocation's
/// operator.
std::string printAssembly(const Word& word, std::string_view expression = {});

/// The instructions with their aliases.
const MatchTables& matchTables();

} // namespace nj::mips
