#include "compiler/target/arm/inline_assembly.h"

#include "compiler/target/arm/aliases.h"
#include "compiler/target/arm/fields.h"
#include "compiler/target/arm/processors.h"
#include "compiler/target/arm/register_names.h"
#include "compiler/target/arm/target.h"

namespace nj::arm {
namespace {

using assembler::Cursor;

std::vector<Register> range(Register first, Register last) {
  std::vector<Register> list;
  for (Register reg = first; reg <= last; ++reg)
    list.push_back(reg);
  return list;
}

Constraint inCore(AssemblyType type) {
  if (type.bits > 64)
    return {};
  // `ldrd` and `ldrexd` need an even register and the next.
  return {Constraint::Kind::Registers, Core, type.bits > 32 ? range(R0, R11) : range(1, 0)};
}

Constraint inFloat(AssemblyType type, bool isLowHalf) {
  if (type.bits > 64)
    return {};
  const bool isDouble = type.bits > 32;
  if (!isLowHalf)
    return {Constraint::Kind::Registers, isDouble ? Double : Single};
  return {Constraint::Kind::Registers, isDouble ? Double : Single,
          isDouble ? range(D0, D0 + 7) : range(S0, S0 + 15)};
}

Constraint named(Register reg, AssemblyType type) {
  const ClassId registerClass = registers[reg].registerClass;
  const bool isWide = type.bits > 32 && registerClass != Double;
  if (reg == noRegister || type.bits > 64 || (isWide && reg >= R12))
    return {};
  return {Constraint::Kind::Registers, registerClass, range(reg, reg + (isWide ? 1 : 0))};
}

std::string nameOf(const Operand& operand) {
  return std::string(registerNames[operand.id]);
}

std::optional<std::string> printRegisters(std::span<const Operand> parts, char modifier) {
  const RegisterRow& first = registers[parts[0].id];
  switch (modifier) {
  case 0:
  case 'P': // a double
  case 'Q': // the less significant half
    return nameOf(parts[0]);
  case 'R': // the more significant half
  case 'H': // the second register
    return parts.size() == 2 ? std::optional(nameOf(parts[1])) : std::nullopt;
  case 'M': // a list for ldm and stm
    return "{" + nameOf(parts[0]) + (parts.size() == 2 ? ", " + nameOf(parts[1]) : "") + "}";
  case 'a': // an address
    return "[" + nameOf(parts[0]) + "]";
  case 'p': // the lower single of a double
    return first.registerClass == Double ? std::optional(nameOf(use(first.subs[0]))) : std::nullopt;
  case 'y': // a single as a lane of its double
    if (first.registerClass == Single)
      return nameOf(use(first.super)) + "[" + std::to_string(first.encoding % 2) + "]";
    return std::nullopt;
  default:
    return std::nullopt;
  }
}

class Hooks final : public InlineAssemblyHooks {
public:
  Constraint constraint(std::string_view code, AssemblyType type) const override {
    if (code.starts_with('{'))
      return named(builtInRegister(code.substr(1, code.size() - 2)), type);
    if (code == "r" || code == "l")
      return inCore(type);
    if (code == "w" || code == "t" || code == "x")
      return inFloat(type, code == "x");
    if (code == "Q" || code.starts_with('U'))
      return {Constraint::Kind::Memory};
    if (code.size() == 1 && std::string_view("IJKLMj").find(code[0]) != std::string_view::npos)
      return {Constraint::Kind::Immediate};
    return {};
  }

  bool acceptsImmediate(std::string_view code, std::int64_t value,
                        unsigned /*bits*/) const override {
    const auto word = static_cast<std::uint32_t>(value);
    if (!fitsWord(value))
      return false;
    switch (code[0]) {
    case 'I':
      return isModified(word);
    case 'J':
      return offsetFits(Offset12, value);
    case 'K':
      return isModified(~word);
    case 'L':
      return isModified(-word);
    case 'M':
      return word <= 32 || std::has_single_bit(word);
    default:
      return word <= 0xFFFF;
    }
  }

  std::optional<Register> clobbered(std::string_view name) const override {
    if (const Register reg = builtInRegister(name); reg != noRegister)
      return reg;
    // Status registers, and those of later floating-point units, which compiled code never uses.
    const bool isLaterDouble = name.size() == 3 && name >= "d16" && name <= "d31";
    if (name == "cc" || name == "cpsr" || name == "fpscr" || name == "vfpcc" || isLaterDouble)
      return noRegister;
    return std::nullopt;
  }

  std::optional<std::string> print(const AssemblyOperand& operand, std::span<const Operand> parts,
                                   std::string_view constant, char modifier) const override {
    if (operand.kind == AssemblyOperand::Kind::Registers)
      return printRegisters(parts, modifier);
    if (operand.kind == AssemblyOperand::Kind::Memory) {
      if (modifier == 'm') // the base alone
        return nameOf(parts[0]);
      return modifier == 0 || modifier == 'A' ? printRegisters(parts, 'a') : std::nullopt;
    }
    if (!parts[0].isImmediate())
      return modifier == 0 || modifier == 'a' ? std::optional(std::string(constant)) : std::nullopt;
    switch (modifier) {
    case 0:
      return "#" + std::string(constant);
    case 'a':
    case 'P':
      return std::string(constant);
    case 'B': // inverted
      return std::to_string(~parts[0].value);
    case 'L': // the low half
      return std::to_string(parts[0].value & 0xFFFF);
    default:
      return std::nullopt;
    }
  }

  std::string_view commentStart() const override { return "@"; }
};

} // namespace

const InlineAssemblyHooks& inlineAssembly() {
  static const Hooks instance;
  return instance;
}

std::string withProcessor(std::string text, std::string_view features) {
  const auto has = [&](std::string_view name) { return features.find(name) != features.npos; };
  if (!has("+armv7"))
    return text;
  return std::string("\t.cpu\t") + (has("+hwdiv-arm") ? "cortex-a15" : "cortex-a9") + "\n\t.fpu\t" +
         (has("+vfp4") ? "vfpv4" : "vfpv3") + "\n" + text + "\n\t.cpu\t" +
         std::string(defaultProcessor) + "\n\t.fpu\tvfpv2";
}

AssemblyExtent extentOf(std::string_view text) {
  static Matcher matcher(matchTables());
  AssemblyExtent extent{0, text.find('=') != std::string_view::npos};
  while (!text.empty()) {
    const std::size_t end = std::min(text.find_first_of("\n;"), text.size());
    Cursor cursor(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
    std::string_view word = cursor.word();
    while (!word.empty() && cursor.accept(':'))
      word = cursor.word();
    if (word.empty() && (cursor.atEnd() || cursor.peek() == '@' || cursor.peek() == '#'))
      continue;
    if (!matcher.knows(word)) {
      // A macro may hold anything.
      extent.poolsValues = extent.poolsValues || (!word.empty() && word[0] != '.');
      extent.bytes.reset();
    } else if (extent.bytes) {
      *extent.bytes += assembler::toLower(word[0]) == 'a' && word.size() > 3 ? 8 : 4; // adrl
    }
  }
  return extent;
}

} // namespace nj::arm
