// Reads an instruction's operands from assembly, for the matcher.
#pragma once

#include "compiler/assembler/matcher.h"
#include "compiler/assembler/syntax.h"
#include "compiler/target/mips/encoder.h"

namespace nj::mips {

/// An instruction as it was written, which may be a macro.
struct Statement {
  Word word;
  /// The literal operand, if it is no number yet. `word.relocation` says which part of it is meant;
  /// with none, it is the address that a macro is to reach.
  std::optional<assembler::Value> literal = {};
  /// The operand that is a number in place of a register.
  std::optional<unsigned> numberAt = {};
};

/// $0 to $31, their N64 names, and $f0 to $f31 as singles. Leaves the cursor if there is none.
std::optional<Register> readRegister(assembler::Cursor& cursor);

class Binder final : public SyntaxBinder {
public:
  explicit Binder(assembler::Host& host) : host_(host) {}

  std::optional<Miss> bind(const Candidate& candidate, std::string_view operands) override;

  /// Whether to take operands that only a macro can: a number for the second source register, and
  /// any address, offset or shift of 64 bits.
  bool isLenient = false;
  Statement statement;

private:
  std::optional<Miss> readOperand(std::string_view placeholder, std::string_view& text) override;
  bool readWord(std::string_view word, std::string_view& text) override;
  std::optional<Miss> registerOperand(unsigned index, assembler::Cursor& cursor);
  std::optional<Miss> numberedOperand(unsigned index, assembler::Cursor& cursor);
  std::optional<Miss> valueOperand(unsigned index, assembler::Cursor& cursor);

  assembler::Host& host_;
};

/// Whether operand 1 is a base register and operand 2 an offset from it.
bool takesAddress(Opcode opcode);

} // namespace nj::mips
