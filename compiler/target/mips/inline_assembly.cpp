// The constraints and operand modifiers that GCC defines for MIPS.
#include "compiler/target/inline_assembly_hooks.h"
#include "compiler/target/mips/operands.h"
#include "compiler/target/mips/target.h"

#include <bit>
#include <charconv>

namespace nj::mips {
namespace {

std::optional<Register> registerNamed(std::string_view name) {
  const std::string spelt = (name.starts_with('$') ? "" : "$") + std::string(name);
  assembler::Cursor cursor(spelt);
  const std::optional<Register> reg = readRegister(cursor);
  return cursor.atEnd() ? reg : std::nullopt;
}

std::string hexadecimal(std::uint64_t value) {
  char digits[16];
  return "0x" + std::string(digits, std::to_chars(digits, std::end(digits), value, 16).ptr);
}

std::optional<std::string> printNumber(std::int64_t value, char modifier) {
  const auto bits = static_cast<std::uint64_t>(value);
  switch (modifier) {
  case 'z':
    return value == 0 ? "$0" : std::to_string(value);
  case 'd':
    return std::to_string(value);
  case 'm':
    return std::to_string(static_cast<std::int64_t>(bits - 1));
  case 'x':
    return hexadecimal(bits & 0xFFFF);
  case 'X':
    return hexadecimal(bits);
  case 'y':
    return std::has_single_bit(bits) ? std::optional(std::to_string(std::countr_zero(bits)))
                                     : std::nullopt;
  default:
    return std::nullopt;
  }
}

class Hooks final : public InlineAssemblyHooks {
public:
  Constraint constraint(std::string_view code, AssemblyType type) const override {
    using enum Constraint::Kind;
    const bool fitsFloat = type.bits == 32 || type.bits == 64;
    const ClassId floatClass = type.bits == 32 ? Single : Double;
    if (code.starts_with('{')) {
      const std::optional<Register> reg = registerNamed(code.substr(1, code.size() - 2));
      if (!reg || (*reg >= F0 && !fitsFloat) || (type.bits > 64 && *reg == RA))
        return {};
      if (*reg >= F0)
        return {Registers, floatClass, {firstOfClass[floatClass] + registers[*reg].encoding}};
      return {Registers, General, type.bits > 64 ? std::vector{*reg, *reg + 1} : std::vector{*reg}};
    }
    if (code == "r" || code == "d" || code == "y")
      return {Registers, General};
    if (code == "c" || code == "v")
      return {Registers, General, {code == "c" ? T9 : V1}};
    if (code == "f" && fitsFloat)
      return {Registers, floatClass};
    if (code == "R" || code == "ZC" || code == "ZD")
      return {Memory};
    if (code.size() == 1 && code[0] >= 'I' && code[0] <= 'P')
      return {Immediate};
    return {};
  }

  bool acceptsImmediate(std::string_view code, std::int64_t value, unsigned) const override {
    const bool isUnsigned16 = value >= 0 && value <= 0xFFFF;
    const bool isUpper = value == static_cast<std::int32_t>(value) && (value & 0xFFFF) == 0;
    switch (code[0]) {
    case 'I':
      return fitsSigned16(value);
    case 'J':
      return value == 0;
    case 'K':
      return isUnsigned16;
    case 'L':
      return isUpper;
    case 'M':
      return !fitsSigned16(value) && !isUnsigned16 && !isUpper;
    case 'N':
      return value >= -0xFFFF && value < 0;
    case 'O':
      return value >= -0x4000 && value < 0x4000;
    default:
      return isUnsigned16 && value != 0;
    }
  }

  /// Nothing lives in HI, LO or a condition code across a statement.
  std::optional<Register> clobbered(std::string_view name) const override {
    if (name == "hi" || name == "lo" || name == "$hi" || name == "$lo" || name == "cc" ||
        name.starts_with("$fcc"))
      return noRegister;
    const std::optional<Register> reg = registerNamed(name);
    if (reg == ZERO || reg == AT || reg == T9 || reg == K0 || reg == K1)
      return noRegister;
    return reg;
  }

  /// L is the low register of a pair, and M and D are the other.
  std::optional<std::string> print(const AssemblyOperand& operand, std::span<const Operand> parts,
                                   std::string_view constant, char modifier) const override {
    const bool isSecond = modifier == 'M' || modifier == 'D';
    if (operand.kind == AssemblyOperand::Kind::Constant) {
      if (modifier == 0)
        return std::string(constant);
      return parts[0].isImmediate() ? printNumber(parts[0].value, modifier) : std::nullopt;
    }
    if (modifier != 0 && modifier != 'z' && modifier != 'L' && !isSecond)
      return std::nullopt;
    if (operand.kind == AssemblyOperand::Kind::Memory)
      return (isSecond ? "4(" : "0(") + registerText(parts[0].id) + ")";
    return registerText(isSecond ? parts.back().id : parts[0].id);
  }

  std::string_view commentStart() const override { return "#"; }
};

} // namespace

const InlineAssemblyHooks& inlineAssembly() {
  static const Hooks hooks;
  return hooks;
}

} // namespace nj::mips
