#include "compiler/target/arm/encoder.h"
#include "compiler/target/arm/fields.h"

#include <charconv>

namespace nj::arm {
namespace {

std::string shiftText(Shift kind, std::int64_t held) {
  if (held == 0 && kind == Ror)
    return "rrx";
  return std::string(shiftNames[kind]) + " #" +
         std::to_string(held == 0 && kind != Lsl ? 32 : held);
}

std::string shiftText(std::int64_t packed) {
  return shiftText(static_cast<Shift>(packed >> 5 & 3), packed & 31);
}

/// From the highest bit down.
std::string lettersOf(std::int64_t bits, std::string_view letters) {
  std::string text;
  for (std::size_t bit = letters.size(); bit-- > 0;)
    if ((bits >> bit & 1) != 0)
      text += letters[bit];
  return text;
}

std::string floatText(double value) {
  std::array<char, 16> digits{};
  const std::string text(digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr);
  return text.find('.') == std::string::npos ? text + ".0" : text;
}

std::string immediateText(const Instruction& instruction, unsigned index) {
  const std::int64_t value = instruction.operand(index).value;
  const std::uint8_t field = instruction.row->operands[index].field;
  switch (field) {
  case Modified:
    if (hasRotation(value))
      return "#" + std::to_string(value & 0xFF) + ", #" + std::to_string(value >> 7 & 30);
    return "#" + std::to_string(static_cast<std::uint32_t>(value));
  case ShiftBy:
    return shiftText(value);
  case ShiftKind:
    return std::string(shiftNames[value]);
  case Rotation:
    return value != 0 ? ", ror #" + std::to_string(value) : "";
  case SaturateShift:
    return shiftText((value & 1) != 0 ? Asr : Lsl, value >> 1);
  case LeftShift:
    return value != 0 ? ", " + shiftText(Lsl, value) : "";
  case RightShift:
    return shiftText(Asr, value);
  case TopBit:
    return "#" + std::to_string(value + 1 - instruction.operand(index - 1).value);
  case StatusFields:
    return ((value & savedStatus) != 0 ? "SPSR_" : "CPSR_") + lettersOf(value, statusLetters);
  case InterruptFlags:
    return value != 0 ? lettersOf(value, interruptLetters) : "none";
  case FloatImmediate:
    return "#" + floatText(floatImmediate(value));
  case Fraction16:
  case Fraction32:
    return "#" + std::to_string(fractionBits(field, value));
  default:
    if (const auto names = fields[field].names; !names.empty() && !names[value].empty())
      return std::string(names[value]);
    return std::string(fields[field].prefix) + (value == minusZero ? "-0" : std::to_string(value));
  }
}

std::string operandText(const Instruction& instruction, unsigned index, std::string_view label) {
  const Operand& operand = instruction.operand(index);
  const OperandRow& row = instruction.row->operands[index];
  if (row.field == IndexRm) {
    const std::int64_t form = instruction.operand(index + 1).value;
    return ((form & subtractIndex) != 0 ? "-" : "") + std::string(registerNames[operand.id]) +
           ((form & ~subtractIndex) != 0 ? ", " + shiftText(form) : "");
  }
  if (operand.isRegister())
    return std::string(registerNames[operand.id]);
  const bool isLiteral = row.role == OperandRow::Role::Literal && row.field != Branch25;
  return operand.isImmediate() && !isLiteral ? immediateText(instruction, index)
                                             : std::string(label);
}

std::string placeholderText(const Instruction& instruction, std::string_view placeholder) {
  if (placeholder == "{c}")
    return std::string(conditionNames[instruction.condition]);
  if (placeholder == "{s}")
    return instruction.setsFlags ? "s" : "";
  std::string text;
  for (const Operand& operand : registerList(instruction))
    text.append(text.empty() ? "{" : ", ").append(registerNames[operand.id]);
  return text + "}";
}

} // namespace

std::string printAssembly(const Instruction& instruction, std::string_view label) {
  const std::string_view syntax = instruction.row->syntax;
  std::string text;
  for (std::size_t at = 0; at < syntax.size(); ++at) {
    if (syntax[at] == '$') {
      text += operandText(instruction, syntax[++at] - '0', label);
    } else if (syntax[at] == '{' && syntax[at + 1] != '$') {
      const std::size_t end = syntax.find('}', at);
      text += placeholderText(instruction, syntax.substr(at, end + 1 - at));
      at = end;
    } else {
      text += syntax[at];
    }
  }
  if (constexpr std::string_view noOffset = ", #0]"; text.ends_with(noOffset))
    text.replace(text.size() - noOffset.size(), noOffset.size(), "]");
  return text;
}

} // namespace nj::arm
