#include "compiler/target/arm/encoder.h"

namespace nj::arm {
namespace {

constexpr std::array<std::string_view, 4> shiftNames = {"lsl", "lsr", "asr", "ror"};

std::string shiftText(std::int64_t packed) {
  return std::string(shiftNames[packed >> 5 & 3]) + " #" + std::to_string(packed & 31);
}

std::string operandText(const Instruction& instruction, unsigned index, std::string_view label) {
  const Operand& operand = instruction.operand(index);
  switch (instruction.row->operands[index].field) {
  case IndexRm: {
    const std::int64_t form = instruction.operand(index + 1).value;
    return ((form & subtractIndex) != 0 ? "-" : "") + std::string(registerNames[operand.id]) +
           ((form & ~subtractIndex) != 0 ? ", " + shiftText(form) : "");
  }
  case Modified:
    return "#" + std::to_string(static_cast<std::uint32_t>(operand.value));
  case ShiftBy:
    return shiftText(operand.value);
  case ShiftKind:
    return std::string(shiftNames[operand.value]);
  case Rotation:
    return operand.value != 0 ? ", ror #" + std::to_string(operand.value) : "";
  case SignedWidth:
  case UnsignedWidth:
  case Offset12:
  case Offset8:
  case OffsetVfp:
    return "#" + std::to_string(operand.value);
  case Literal12:
  case LiteralVfp:
  case Branch24:
    return std::string(label);
  default:
    return std::string(registerNames[operand.id]);
  }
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
