#include "compiler/target/arm/restrictions.h"

#include "compiler/target/arm/fields.h"

#include <algorithm>

namespace nj::arm {
namespace {

/// The groups of the encoding space, as far as the rules differ.
enum class Group : std::uint8_t { Arithmetic, Access, Exclusive, List, Exchange, Other };

Group groupOf(const InstructionRow& row) {
  const std::uint64_t bits = row.bits;
  const auto is = [&](std::uint32_t mask, std::uint32_t wanted) { return (bits & mask) == wanted; };
  if (is(0x0FFFFFC0, 0x012FFF00))
    return Group::Exchange;
  if (is(0x0F0000F0, 0x01000090))
    return Group::Exclusive;
  if (is(0x0E000090, 0x00000090))
    return is(0x60, 0) ? Group::Other : Group::Access;
  if (is(0x0C000000, 0))
    return is(0x01900000, 0x01000000) || is(0x02000010, 0x10) ? Group::Other : Group::Arithmetic;
  if (is(0x0C000000, 0x04000000))
    return is(0x02000010, 0x02000010) ? Group::Other : Group::Access;
  return is(0x0E000000, 0x08000000) || (is(0x0E000000, 0x0C000000) && !is(0x01E00000, 0x00400000))
             ? Group::List
             : Group::Other;
}

bool writesBack(const InstructionRow& row) {
  return mentions(row, "!") || mentions(row, "], $");
}

bool allowsPc(const InstructionRow& row, Group group, std::uint8_t field) {
  switch (group) {
  case Group::Arithmetic:
  case Group::Exchange:
    return true;
  case Group::Access:
    if (field == Rd) // whole words only
      return (row.bits & 0x04400000) == 0x04000000;
    return field == Rn && !writesBack(row);
  case Group::List:
    return (row.bits & 1U << 26) != 0 && !writesBack(row);
  default: // mrc to pc sets the flags
    return (row.bits & 0x0F100010) == 0x0E100010 && row.operands[0].field == Coprocessor;
  }
}

} // namespace

std::optional<Violation> checkPairs(const Instruction& instruction) {
  const InstructionRow& row = *instruction.row;
  for (unsigned i = 0; i < row.operandCount(); ++i) {
    const Register reg = instruction.operand(i).id;
    if (row.operands[i].tiedTo >= 0 && reg != instruction.operand(row.operands[i].tiedTo).id)
      return Violation{i, "the source must be the same register as the destination"};
    if (!isSecondOfPair(row.operands[i]))
      continue;
    const Register first = instruction.operand(i - 1).id;
    if (row.operands[i].registerClass == Core && ((first - R0) % 2 != 0 || first == LR))
      return Violation{i - 1, "a pair starts at an even register from r0 to r12"};
    if (reg != first + 1 || reg == D0)
      return Violation{i, "the second register of a pair must follow the first"};
  }
  return std::nullopt;
}

std::optional<Violation> checkRestrictions(const Instruction& instruction) {
  if (const auto violation = checkPairs(instruction))
    return violation;
  const InstructionRow& row = *instruction.row;
  const Group group = groupOf(row);
  const bool isSwap = instruction.opcode == SWP || instruction.opcode == SWPB;
  for (unsigned i = 0; i < row.operandCount(); ++i) {
    const OperandRow& one = row.operands[i];
    const Operand& operand = instruction.operand(i);
    if (!operand.isRegister() || one.tiedTo >= 0)
      continue;
    if (operand.id == PC && !allowsPc(row, group, one.field))
      return Violation{i, "pc is not allowed here"};
    for (unsigned j = 0; j < row.operandCount(); ++j) {
      const OperandRow& other = row.operands[j];
      if (j == i || other.tiedTo >= 0 || !instruction.operand(j).sameAs(operand))
        continue;
      if (group == Group::Access && writesBack(row) && one.field == Rn && other.field != IndexRm)
        return Violation{i, "a base that is written back must differ from the data register"};
      if (group == Group::Exclusive && (one.early || (isSwap && one.field == Rn)))
        return Violation{i, "this register must differ from the other operands"};
      if (j < i && one.role == OperandRow::Role::Def && other.role == OperandRow::Role::Def)
        return Violation{i, "the two results need different registers"};
    }
  }
  if (mentions(row, "!, {list}^") && instruction.operands().back().id != PC)
    return Violation{0, "with ^, the base can be written back only if the list has pc"};
  if (instruction.opcode == VMSR &&
      vfpSystemNames[instruction.operand(0).value].starts_with("mvfr"))
    return Violation{0, "this register can only be read"};
  if ((instruction.opcode == SBFX || instruction.opcode == UBFX) &&
      instruction.operand(2).value + instruction.operand(3).value > 32)
    return Violation{3, "the field must end within the word"};
  return std::nullopt;
}

} // namespace nj::arm
