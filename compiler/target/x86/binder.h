// Tells the matcher whether a statement's operands fit a row, and keeps them in the row's order.
#pragma once

#include "compiler/assembler/matcher.h"
#include "compiler/target/x86/operand_parser.h"
#include "compiler/target/x86/operation.h"

namespace nj::x86 {

class Binder final : public OperandBinder {
public:
  explicit Binder(assembler::Host& host) : host_(host) {}

  /// Reads a statement's operands, once for all rows. Throws SyntaxError.
  void start(std::string_view operands);
  std::span<const ParsedOperand> written() const { return written_; }

  std::optional<Miss> bind(const Candidate& candidate, std::string_view operands) override;

  /// Of the last row that fitted. One that is not known yet is a Symbol, and its id is its index.
  const Operand* operands() const { return operands_.data(); }
  const assembler::Value& value(unsigned index) const { return values_[index]; }

private:
  std::optional<Miss> bindOperand(const InstructionRow& row, unsigned index,
                                  const ParsedOperand& parsed);
  std::optional<Miss> bindAddress(unsigned index, const ParsedOperand& parsed);
  void bindValue(unsigned index, const assembler::Value& value);

  assembler::Host& host_;
  std::string_view text_;
  /// From the statement, and from the last text that an alias made of it.
  std::vector<ParsedOperand> written_, rewritten_;
  std::array<Operand, 8> operands_;
  std::array<assembler::Value, 8> values_;
};

} // namespace nj::x86
