#include "compiler/target/x86/binder.h"

#include "compiler/target/x86/encoder.h"

#include <algorithm>

namespace nj::x86 {
namespace {

using Kind = ParsedOperand::Kind;

// All by Bank.
constexpr std::string_view registerDescriptions[] = {
    "an 8-bit register",  "a 16-bit register", "a 32-bit register", "a 64-bit register",
    "an SSE register",    "an x87 register",   "an MMX register",   "a segment register",
    "a control register", "a debug register"};
constexpr std::string_view accumulatorNames[] = {"%al", "%ax", "%eax", "%rax"};
constexpr std::string_view immediateDescriptions[] = {
    "an immediate of 8 bits", "an immediate of 16 bits", "an immediate of 32 bits",
    "an immediate of 32 bits with a sign"};

} // namespace

void Binder::start(std::string_view operands) {
  text_ = operands;
  parseOperands(operands, host_, written_);
}

std::optional<Miss> Binder::bind(const Candidate& candidate, std::string_view operands) {
  const InstructionRow& row = rows[candidate.opcode];
  if ((row.bits & encoding::Twin) != 0)
    return Miss{};
  const bool isWritten = operands.data() == text_.data();
  // An alias only moves operands that have been read without a fault.
  if (!isWritten)
    parseOperands(operands, host_, rewritten_);
  std::span<const ParsedOperand> rest = isWritten ? written_ : rewritten_;

  operands_.fill(immediate(1)); // Which is right for Place::One.
  for (std::size_t at = row.syntax.find(' '); at != std::string_view::npos;
       rest = rest.subspan(1)) {
    const std::size_t next = row.syntax.find(' ', at + 1);
    std::string_view wanted = row.syntax.substr(at + 1, row.syntax.find(',', at) - at - 1);
    at = next;
    if (rest.empty())
      return Miss{operands.data() + operands.size(),
                  operands.empty() ? "an operand" : "another operand"};
    const ParsedOperand& parsed = rest.front();
    if (parsed.isIndirect != wanted.starts_with('*'))
      return Miss{parsed.at, parsed.isIndirect ? "an operand without '*'" : "'*'"};
    wanted.remove_prefix(parsed.isIndirect ? 1 : 0);
    if (wanted[0] == '$') {
      if (const auto miss = bindOperand(row, wanted[1] - '0', parsed))
        return miss;
    } else if (parsed.kind != Kind::Reg || parsed.base != registerNamed(wanted.substr(1))) {
      return Miss{parsed.at, wanted};
    }
  }
  if (!rest.empty())
    return Miss{rest.front().at, "no more operands"};
  return std::nullopt;
}

std::optional<Miss> Binder::bindOperand(const InstructionRow& row, unsigned index,
                                        const ParsedOperand& parsed) {
  const OperandRow& wanted = row.operands[index];
  const Bank bank = bankOf(wanted);
  switch (placeOf(wanted)) {
  case Place::Absolute:
    if (!parsed.isOnlyDisplacement())
      return Miss{parsed.at, "an address without registers"};
    [[fallthrough]];
  case Place::Memory:
    return bindAddress(index, parsed);
  case Place::Immediate:
  case Place::SmallImmediate:
  case Place::WideImmediate:
    if (parsed.kind != Kind::Immediate)
      return Miss{parsed.at, "an immediate"};
    if (parsed.value.isConstant() && !immediateFits(wanted, parsed.value.addend))
      return Miss{parsed.at, immediateDescriptions[bank], true};
    bindValue(index, parsed.value);
    return std::nullopt;
  case Place::Relative:
    if (!parsed.isOnlyDisplacement() || parsed.segment != noRegister)
      return Miss{parsed.at, "a label"};
    // Even a number is an address, whose distance only the linker knows.
    values_[index] = parsed.value;
    operands_[index] = symbolOperand(index);
    return std::nullopt;
  case Place::Accumulator:
    if (parsed.kind != Kind::Reg || parsed.base != partOf(RAX, bank))
      return Miss{parsed.at, accumulatorNames[bank]};
    break;
  default:
    const bool takesQuad = bank == Long && (row.bits & encoding::AnyWidth) != 0;
    if (parsed.kind != Kind::Reg ||
        !(isIn(parsed.base, bank) || (takesQuad && isIn(parsed.base, Quad))))
      return Miss{parsed.at, registerDescriptions[bank]};
  }
  operands_[index] = use(parsed.base);
  return std::nullopt;
}

std::optional<Miss> Binder::bindAddress(unsigned index, const ParsedOperand& parsed) {
  if (parsed.kind != Kind::Address || isIn(parsed.base, Word))
    return Miss{parsed.at, "an address"};
  operands_[index + baseOperand] = use(parsed.base);
  operands_[index + indexOperand] = use(parsed.index);
  operands_[index + scaleOperand] = immediate(parsed.scale | inSegment(parsed.segment));
  bindValue(index + displacementOperand, parsed.value);
  return std::nullopt;
}

void Binder::bindValue(unsigned index, const assembler::Value& value) {
  values_[index] = value;
  operands_[index] = value.isConstant() ? immediate(value.addend) : symbolOperand(index);
}

} // namespace nj::x86
