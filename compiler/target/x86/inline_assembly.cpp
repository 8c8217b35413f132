// x86's constraint letters and operand modifiers, as GCC's manual gives them.
#include "compiler/target/inline_assembly_hooks.h"
#include "compiler/target/x86/aliases.h"
#include "compiler/target/x86/assembly.h"
#include "compiler/target/x86/operand_parser.h"
#include "compiler/target/x86/printer.h"

#include <algorithm>

namespace nj::x86 {
namespace {

using Kind = Constraint::Kind;

Constraint general(AssemblyType type, std::vector<Register> choices = {}) {
  const bool fits =
      type.bits <= 64 || (choices.empty() && type.kind == AssemblyType::Kind::Integer);
  return fits ? Constraint{Kind::Registers, Gpr, std::move(choices)} : Constraint{};
}

Constraint sse(AssemblyType type, std::vector<Register> choices = {}) {
  const bool fits = type.bits == 32 || type.bits == 64 || type.bits == 128;
  return fits ? Constraint{Kind::Registers, Xmm, std::move(choices)} : Constraint{};
}

Constraint x87(AssemblyType type, std::vector<Register> choices = {}) {
  const bool fits = type.kind == AssemblyType::Kind::Float && type.bits <= 80;
  return fits ? Constraint{Kind::Registers, X87, std::move(choices)} : Constraint{};
}

Constraint flags(std::string_view name) {
  if (const auto* found = std::ranges::find(conditionNames, name);
      found != conditionNames.end() && !name.empty())
    return {.kind = Kind::Flags,
            .condition = static_cast<Condition>(found - conditionNames.begin())};
  for (const ConditionAlias& alias : matchTables().conditionAliases)
    if (alias.from == name)
      return {.kind = Kind::Flags, .condition = alias.to};
  return {};
}

/// The register that the allocator knows for a name, or noRegister.
Register allocatable(Register reg) {
  if (isIn(reg, Stack))
    return reg - ST0 <= FP6 - FP0 ? FP0 + (reg - ST0) : noRegister;
  return registers[reg].units != 0 ? wholeOf(reg) : noRegister;
}

Constraint named(std::string_view name, AssemblyType type) {
  if (name.starts_with("@cc"))
    return flags(name.substr(3));
  const Register reg = allocatable(registerNamed(name));
  if (reg == noRegister)
    return {};
  return isIn(reg, Quad)  ? general(type, {reg})
         : isIn(reg, Sse) ? sse(type, {reg})
                          : x87(type, {reg});
}

std::optional<std::string> printInRegister(Register reg, unsigned bits, char modifier) {
  const Bank own = bits <= 8 ? Byte : bits <= 16 ? Word : bits <= 32 ? Long : Quad;
  if (!isIn(reg, Quad)) {
    if (modifier != 0 && std::string_view("xbwkq").find(modifier) == std::string_view::npos)
      return std::nullopt;
    return printRegister(reg >= FP0 ? ST0 + (reg - FP0) : reg, Sse);
  }
  switch (modifier) {
    // clang-format off
  case 0:
  case 'P': return printRegister(reg, own);
  case 'b': return printRegister(reg, Byte);
  case 'w': return printRegister(reg, Word);
  case 'k': return printRegister(reg, Long);
  case 'q': return printRegister(reg, Quad);
  case 'h': return reg <= RBX ? std::optional(printRegister(AH + (reg - RAX), Byte)) : std::nullopt;
  case 'a': return '(' + printRegister(reg, Quad) + ')';
  case 'A': return '*' + printRegister(reg, Quad);
  case 'V': return printRegister(reg, own).substr(1);
  case 'z': return std::string(1, "bwlq"[own]);
  default:  return std::nullopt;
    // clang-format on
  }
}

class Hooks final : public InlineAssemblyHooks {
public:
  Constraint constraint(std::string_view code, AssemblyType type) const override {
    if (code.starts_with('{'))
      return named(code.substr(1, code.size() - 2), type);
    if (code == "Yz")
      return sse(type, {XMM0});
    if (code == "Yi" || code == "Yt" || code == "Y2")
      return sse(type);
    switch (code.size() == 1 ? code[0] : 0) {
      // clang-format off
    case 'r': case 'q': case 'l': return general(type);
    case 'Q': return general(type, {RAX, RCX, RDX, RBX});
    case 'R': return general(type, {RAX, RCX, RDX, RSI, RDI, RBX});
    case 'U': return general(type, {RAX, RCX, RDX, RSI, RDI, R8, R9, R10, R11});
    case 'a': return general(type, {RAX});
    case 'b': return general(type, {RBX});
    case 'c': return general(type, {RCX});
    case 'd': return general(type, {RDX});
    case 'S': return general(type, {RSI});
    case 'D': return general(type, {RDI});
    case 'A': return type.bits <= 128 ? Constraint{Kind::Registers, Gpr, {RAX, RDX}} : Constraint{};
    case 'x': case 'v': return sse(type);
    case 'f': return x87(type);
    case 't': return x87(type, {FP0});
    case 'u': return x87(type, {FP1});
    case 'I': case 'J': case 'K': case 'L': case 'M': case 'N': case 'O': case 'e': case 'Z':
      return {Kind::Immediate};
    default: return {};
      // clang-format on
    }
  }

  bool acceptsImmediate(std::string_view code, std::int64_t value, unsigned bits) const override {
    const auto whole = static_cast<std::uint64_t>(value);
    const std::uint64_t plain = bits < 64 ? whole & ((std::uint64_t{1} << bits) - 1) : whole;
    switch (code[0]) {
      // clang-format off
    case 'I': return plain <= 31;
    case 'J': return plain <= 63;
    case 'K': return fitsSigned(value, 1);
    case 'L': return plain == 0xFF || plain == 0xFFFF || plain == 0xFFFFFFFF;
    case 'M': return plain <= 3;
    case 'N': return plain <= 255;
    case 'O': return plain <= 127;
    case 'e': return fitsSigned(value, 4);
    default:  return plain <= 0xFFFFFFFF;
      // clang-format on
    }
  }

  std::optional<Register> clobbered(std::string_view name) const override {
    for (const std::string_view state :
         {"cc", "flags", "eflags", "dirflag", "fpsr", "fpcr", "fpcw", "mxcsr"})
      if (name == state)
        return noRegister;
    // The low half of an AVX register is all that compiled code uses.
    const bool isWider = name.starts_with("ymm") || name.starts_with("zmm");
    const Register reg =
        registerNamed(isWider ? "x" + std::string(name.substr(1)) : std::string(name));
    return reg != noRegister ? std::optional(allocatable(reg)) : std::nullopt;
  }

  void readFlags(Function& function, Condition condition, Register result,
                 std::vector<Instruction*>& code) const override {
    const Register zero = function.addRegister(Gpr);
    code.push_back(function.make(MOV32ri, {def(zero), immediate(0)}));
    code.push_back(function.make(SETr, {def(result), use(zero)}));
    code.back()->condition = condition;
  }

  std::optional<std::string> print(const AssemblyOperand& operand, std::span<const Operand> parts,
                                   std::string_view constant, char modifier) const override {
    const auto isAnyOf = [&](std::string_view letters) {
      return modifier == 0 || letters.find(modifier) != std::string_view::npos;
    };
    switch (operand.kind) {
    case AssemblyOperand::Kind::Registers:
      return printInRegister(parts[0].id, operand.bits, modifier);
    case AssemblyOperand::Kind::Memory: {
      const std::string address = '(' + printRegister(parts[0].id, Quad) + ')';
      if (modifier == 'H' || modifier == 'A')
        return (modifier == 'H' ? '8' : '*') + address;
      return isAnyOf("bhwkqaP") ? std::optional(address) : std::nullopt;
    }
    case AssemblyOperand::Kind::Constant:
      if (isAnyOf("bhwkq"))
        return '$' + std::string(constant);
      if (modifier == 'a' && !parts[0].isImmediate())
        return std::string(constant) + "(%rip)";
      return isAnyOf("aPp") ? std::optional(std::string(constant)) : std::nullopt;
    default:
      return std::nullopt;
    }
  }

  std::string_view commentStart() const override { return "#"; }
};

} // namespace

const InlineAssemblyHooks& inlineAssembly() {
  static const Hooks instance;
  return instance;
}

} // namespace nj::x86
