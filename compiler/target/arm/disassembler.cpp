#include "compiler/target/arm/disassembler.h"

#include "compiler/assembler/match_encoding.h"
#include "compiler/target/arm/aliases.h"
#include "compiler/target/arm/encoder.h"
#include "compiler/target/arm/fields.h"
#include "compiler/target/arm/processors.h"
#include "compiler/target/arm/restrictions.h"

namespace nj::arm {
namespace {

EncodingMatcher makeMatcher() {
  std::vector<EncodingMatcher::Pattern> patterns;
  for (Opcode opcode = generic::count; opcode < opcodeCount; ++opcode) {
    const InstructionRow& row = description.instructions[opcode];
    if (isDecoded(row))
      patterns.push_back({opcode, static_cast<std::uint32_t>(row.bits), ~freeBits(row)});
  }
  return {std::move(patterns), 20};
}

std::optional<Operand> floatRegister(std::uint32_t word, ClassId registerClass, int fourAt,
                                     int fifthAt) {
  const std::uint32_t four = word >> fourAt & 15;
  const std::uint32_t fifth = word >> fifthAt & 1;
  if (registerClass == Single)
    return use(S0 + 2 * four + fifth);
  return fifth == 0 ? std::optional(use(D0 + four)) : std::nullopt;
}

std::int64_t shiftIn(std::uint32_t word) {
  const std::uint32_t amount = word >> 7 & 31;
  return packShift(static_cast<Shift>(word >> 5 & 3), amount) |
         (amount == 0 ? shiftByZeroField : 0);
}

std::int64_t immediateIn(std::uint32_t word, std::uint8_t field) {
  const std::uint32_t held = extract(word, fields[field].mask);
  const bool adds = (word & addsOffset) != 0;
  switch (field) {
  case Modified: {
    const std::uint32_t value = std::rotr(held & 0xFF, static_cast<int>(held >> 7 & 30));
    return encodeModified(value) == held ? value : withRotation(held);
  }
  case ShiftBy:
    return shiftIn(word);
  case Rotation:
    return held << 3;
  case ScaledIndex:
  case PlainIndex:
    return (field == ScaledIndex && (word & 0xFE0) != 0 ? shiftIn(word) : 0) |
           (adds ? 0 : subtractIndex);
  case Offset12:
  case Offset8:
  case OffsetVfp: {
    const std::int64_t size = extract(word, fields[field].mask & ~addsOffset)
                              << (field == OffsetVfp ? 2 : 0);
    return adds ? size : size == 0 ? minusZero : -size;
  }
  case Branch24:
  case Branch25:
    return static_cast<std::int32_t>(word << 8) >> 6 | static_cast<std::int32_t>(held >> 24 << 1);
  default:
    return held + fields[field].least;
  }
}

/// Whether the printer has a spelling for it that the assembler takes.
bool canBeWritten(std::uint8_t field, std::int64_t value, const std::vector<Operand>& before) {
  if (field == TopBit)
    return value >= before.back().value;
  if (field == Fraction16)
    return fractionBits(field, value) >= 0;
  if (field == StatusFields)
    return (value & ~savedStatus) != 0;
  return field != VfpSystemRegister || !fields[field].names[value].empty();
}

std::optional<Operand> operandIn(std::uint32_t word, const OperandRow& row,
                                 const std::vector<Operand>& before) {
  switch (row.field) {
  case NotEncoded:
    return row.tiedTo >= 0 ? before[row.tiedTo] : use(before.back().id + 1);
  case Rd:
  case Rn:
  case Rs:
  case Rm:
  case IndexRm:
    return use(R0 + extract(word, fields[row.field].mask));
  case Vd:
    return floatRegister(word, row.registerClass, 12, 22);
  case Vn:
    return floatRegister(word, row.registerClass, 16, 7);
  case Vm:
    return floatRegister(word, row.registerClass, 0, 5);
  default: {
    const std::int64_t value = immediateIn(word, row.field);
    return canBeWritten(row.field, value, before) ? std::optional(immediate(value)) : std::nullopt;
  }
  }
}

bool appendList(std::uint32_t word, ClassId registerClass, std::vector<Operand>& operands) {
  if (registerClass == Core) {
    for (Register number = 0; number < 16; ++number)
      if ((word >> number & 1) != 0)
        operands.push_back(use(R0 + number));
    return (word & 0xFFFF) != 0;
  }
  const auto first = floatRegister(word, registerClass, 12, 22);
  const std::uint32_t count = (word & 0xFF) >> (registerClass == Double ? 1 : 0);
  if (!first || count == 0 || first->id + count > (registerClass == Double ? D0 + 16 : S0 + 32))
    return false;
  for (std::uint32_t i = 0; i < count; ++i)
    operands.push_back(use(first->id + i));
  return true;
}

} // namespace

bool isDecoded(const InstructionRow& row) {
  for (const OperandRow& operand : row.operands)
    if ((operand.role == OperandRow::Role::Literal && operand.field != Branch25) ||
        operand.role == OperandRow::Role::JumpTable)
      return false;
  return !row.syntax.empty();
}

std::uint32_t freeBits(const InstructionRow& row) {
  std::uint32_t free = (mentions(row, "{c}") ? conditionMask : 0) |
                       (mentions(row, "{s}") ? setsFlagsBit : 0) |
                       (mentions(row, "{list}") ? listMask(row) : 0);
  for (const OperandRow& operand : row.operands)
    free |= fields[operand.field].mask;
  return free;
}

std::optional<Instruction> decodeAs(Opcode opcode, std::uint32_t word,
                                    std::vector<Operand>& operands) {
  const InstructionRow& row = description.instructions[opcode];
  const std::uint32_t condition = mentions(row, "{c}") ? word >> 28 : 14;
  operands.clear();
  for (const OperandRow& field : std::span(row.operands).first(row.operandCount())) {
    const auto operand = operandIn(word, field, operands);
    if (!operand)
      return std::nullopt;
    operands.push_back(*operand);
  }
  if (condition == 15 || (mentions(row, "{list}") && !appendList(word, listClass(row), operands)))
    return std::nullopt;
  const Instruction instruction{
      .first = operands.data(),
      .row = &row,
      .operandCount = static_cast<std::uint32_t>(operands.size()),
      .opcode = opcode,
      .condition = static_cast<Condition>(condition == 14 ? always : condition + EQ),
      .setsFlags = mentions(row, "{s}") && (word & setsFlagsBit) != 0};
  // A `push` of one register has another encoding.
  if (checkPairs(instruction) || encode(instruction) != word)
    return std::nullopt;
  return instruction;
}

std::optional<std::string> disassemble(std::uint32_t word, std::uint32_t features) {
  static const EncodingMatcher matcher = makeMatcher();
  std::vector<Operand> operands;
  std::optional<Instruction> instruction;
  matcher.find(word, [&](Opcode opcode) {
    if ((description.instructions[opcode].features & ~features) == 0)
      instruction = decodeAs(opcode, word, operands);
    return instruction.has_value();
  });
  if (!instruction)
    return std::nullopt;
  return preferredSpelling(matchTables(), printAssembly(*instruction, {}));
}

} // namespace nj::arm
