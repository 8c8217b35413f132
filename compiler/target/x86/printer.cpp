#include "compiler/target/x86/printer.h"

namespace nj::x86 {
namespace {

std::string printValue(const Operand& operand, const SpellValue& spell) {
  return operand.isImmediate() ? std::to_string(operand.value) : spell(operand);
}

std::string printAddress(const AddressView& address, const SpellValue& spell) {
  const auto name = [](Register reg) { return "%" + std::string(registers[reg].name); };
  const bool hasRegister = address.base != noRegister || address.index != noRegister;
  std::string text = address.segment != noRegister ? name(address.segment) + ":" : "";
  if (!hasRegister || !address.displacement.isImmediate() || address.displacement.value != 0)
    text += printValue(address.displacement, spell);
  if (!hasRegister)
    return text;
  text += '(';
  if (address.base != noRegister)
    text += name(address.base);
  if (address.index != noRegister)
    text.append(",").append(name(address.index));
  if (address.index != noRegister && address.scale != 1)
    text.append(",").append(std::to_string(address.scale));
  return text + ')';
}

std::string printOperand(const Operation& operation, unsigned index, const SpellValue& spell) {
  const OperandRow& row = operation.row().operands[index];
  const Operand& operand = operation.operands[index];
  switch (placeOf(row)) {
  case Place::Memory:
  case Place::Absolute:
    return printAddress(AddressView(&operand), spell);
  case Place::Immediate:
  case Place::SmallImmediate:
  case Place::WideImmediate:
    return '$' + printValue(operand, spell);
  case Place::Relative:
    return spell(operand);
  default:
    return printRegister(operand.id, bankOf(row));
  }
}

} // namespace

std::string printRegister(Register reg, Bank bank) {
  const bool isNarrowed = bank <= Quad && (bank != Byte || !isHighByte(reg));
  return '%' + std::string(registers[isNarrowed ? partOf(reg, bank) : reg].name);
}

std::string printOperation(const Operation& operation, const SpellValue& spell) {
  static constexpr std::pair<std::uint8_t, std::string_view> prefixNames[] = {
      {prefix::KeepLong, "{disp32} "},
      {prefix::Locked, "lock "},
      {prefix::Repeat, "rep "},
      {prefix::RepeatUnequal, "repne "},
      {prefix::NoTrack, "notrack "}};
  std::string text;
  for (const auto& [bit, name] : prefixNames)
    if ((operation.prefixes & bit) != 0)
      text += name;
  const std::string_view syntax = operation.row().syntax;
  const std::size_t firstOperand = syntax.find_first_of("$%*");
  for (std::size_t at = 0; at < syntax.size(); ++at) {
    if (at + 1 == firstOperand) {
      text += '\t';
    } else if (syntax[at] == '{') {
      text += conditionNames[operation.condition];
      at += 2;
    } else if (syntax[at] == '$') {
      text += printOperand(operation, syntax[++at] - '0', spell);
    } else {
      text += syntax[at];
    }
  }
  return text;
}

} // namespace nj::x86
