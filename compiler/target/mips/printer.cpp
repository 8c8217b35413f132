#include "compiler/assembler/matcher.h"
#include "compiler/target/mips/encoder.h"

#include <algorithm>

namespace nj::mips {
namespace {

std::string operandText(const Word& word, unsigned index, std::string_view expression) {
  const OperandRow& operand = rowOf(word.opcode).operands[index];
  const std::int64_t value = word.operands[index];
  if (isRegisterField(operand.field))
    return registerText(static_cast<Register>(value));
  if (operand.role == OperandRow::Role::Literal && !expression.empty()) {
    const std::string_view opening = openingOf(word.relocation);
    return std::string(opening).append(expression).append(std::ranges::count(opening, '('), ')');
  }
  switch (operand.field) {
  case TestedCode:
  case WrittenCode:
    return "$fcc" + std::to_string(value);
  case Control:
    return "$" + std::to_string(value);
  case NearTarget:
    return (value + 4 < 0 ? "." : ".+") + std::to_string(value + 4);
  default:
    return std::to_string(value);
  }
}

} // namespace

/// Numbers, since the names of $8 to $15 differ between the ABIs.
std::string registerText(Register reg) {
  if (reg == ZERO || (reg >= GP && reg <= RA))
    return "$" + std::string(registerNames[reg]);
  return (reg >= F0 ? "$f" : "$") + std::to_string(registers[reg].encoding);
}

std::string printAssembly(const Word& word, std::string_view expression) {
  const std::string_view syntax = rowOf(word.opcode).syntax;
  std::string text;
  for (std::size_t at = 0; at < syntax.size(); ++at) {
    const bool isEscaped = syntax[at] == '$';
    at += isEscaped ? 1 : 0;
    if (isEscaped && syntax[at] != '$')
      text += operandText(word, syntax[at] - '0', expression);
    else
      text += syntax[at];
  }
  return preferredSpelling(matchTables(), std::move(text));
}

} // namespace nj::mips
