#include "compiler/target/arm/encoder.h"

#include "compiler/support/error.h"
#include "compiler/target/arm/fields.h"
#include "compiler/target/arm/rows.h"

namespace nj::arm {
namespace {

constexpr auto hasList = [] {
  std::array<bool, opcodeCount> result{};
  for (Opcode opcode = 0; opcode < opcodeCount; ++opcode)
    result[opcode] = mentions(rows[opcode], "{list}");
  return result;
}();

std::uint32_t numberOf(const Operand& operand, ClassId registerClass) {
  require(operand.isRegister() && operand.id != noRegister && operand.id < registerCount &&
              registers[operand.id].registerClass == registerClass,
          "an operand to encode is no physical register of its class");
  return registers[operand.id].encoding;
}

/// A double's fifth bit is its highest and a single's its lowest.
std::uint32_t floatBits(std::uint32_t number, ClassId registerClass, int fourAt, int fifthAt) {
  return registerClass == Double ? (number & 15) << fourAt | (number >> 4) << fifthAt
                                 : (number >> 1) << fourAt | (number & 1) << fifthAt;
}

std::uint32_t shiftBits(std::int64_t packed) {
  require((packed > 0 && packed < subtractIndex && (packed & 31) != 0) ||
              (packed & ~0x60) == shiftByZeroField,
          "a shift is not by 1 to 31 bits");
  return static_cast<std::uint32_t>((packed & 31) << 7 | (packed & 0x60));
}

std::uint32_t immediateBits(Field field, std::int64_t value) {
  switch (field) {
  case Modified: {
    if (hasRotation(value))
      return value & 0xFFF;
    const auto bits = encodeModified(static_cast<std::uint32_t>(value));
    require(bits.has_value(), "an immediate is not eight rotated bits");
    return *bits;
  }
  case ShiftBy:
    return shiftBits(value);
  case ShiftKind:
    require(value >= Lsl && value <= Ror, "an unknown kind of shift");
    return static_cast<std::uint32_t>(value << 5);
  case Rotation:
    require((value & ~24) == 0, "a rotation is not by whole bytes");
    return static_cast<std::uint32_t>(value << 7);
  case ScaledIndex:
  case PlainIndex: {
    const std::int64_t shift = value & ~subtractIndex;
    require(shift == 0 || field == ScaledIndex, "this access cannot shift its index");
    return (shift != 0 ? shiftBits(shift) : 0) | (shift == value ? addsOffset : 0);
  }
  case Offset12:
  case Offset8:
  case OffsetVfp:
    return value == minusZero ? 0 : offsetBits(field, value);
  default: {
    const FieldRow& row = fields[field];
    require(row.isPlain && value >= row.least && value <= row.most(),
            "an immediate does not fit its field");
    return deposit(static_cast<std::uint32_t>(value - row.least), row.mask);
  }
  }
}

std::uint32_t operandBits(const OperandRow& row, const Operand& operand) {
  switch (row.field) {
  case NotEncoded:
  case Literal12:
  case Literal8:
  case LiteralVfp:
  case Address:
  case FarAddress:
    return 0;
  case Branch24:
  case Branch25:
    return operand.isImmediate() ? branchBits(operand.value) : 0;
  case Rd:
    return numberOf(operand, Core) << 12;
  case Rn:
    return numberOf(operand, Core) << 16;
  case Rs:
    return numberOf(operand, Core) << 8;
  case Rm:
  case IndexRm:
    return numberOf(operand, Core);
  case Vd:
    return floatBits(numberOf(operand, row.registerClass), row.registerClass, 12, 22);
  case Vn:
    return floatBits(numberOf(operand, row.registerClass), row.registerClass, 16, 7);
  case Vm:
    return floatBits(numberOf(operand, row.registerClass), row.registerClass, 0, 5);
  default:
    require(operand.isImmediate(), "an operand to encode is no immediate");
    return immediateBits(static_cast<Field>(row.field), operand.value);
  }
}

std::uint32_t withList(const Instruction& instruction, std::uint32_t bits) {
  const std::span<const Operand> list = registerList(instruction);
  require(!list.empty(), "an empty register list");
  const Opcode opcode = instruction.opcode;
  if (const ClassId floats = listClass(*instruction.row); floats != Core) {
    const std::uint32_t first = numberOf(list[0], floats);
    for (std::uint32_t i = 0; i < list.size(); ++i)
      require(numberOf(list[i], floats) == first + i, "a list of VFP registers has a gap");
    const auto words = static_cast<std::uint32_t>(list.size()) * (floats == Double ? 2 : 1);
    return bits | floatBits(first, floats, 12, 22) | words;
  }
  // The architecture defines these as a plain store or load that moves the stack pointer.
  if (list.size() == 1 && (opcode == PUSH || opcode == POP || opcode == POPRET))
    return numberOf(list[0], Core) << 12 | registers[SP].encoding << 16 |
           (opcode == PUSH ? rows[STRpre].bits | offsetBits(Offset12, -4)
                           : rows[LDRpost].bits | offsetBits(Offset12, 4));
  std::uint32_t mask = 0;
  for (const Operand& operand : list) {
    const std::uint32_t bit = 1U << numberOf(operand, Core);
    require(bit > mask, "a register list does not ascend");
    mask |= bit;
  }
  return bits | mask;
}

} // namespace

std::uint32_t offsetBits(Field field, std::int64_t offset) {
  require(offsetFits(field, offset), "an offset is out of reach");
  const auto size = static_cast<std::uint32_t>(offset < 0 ? -offset : offset);
  const std::uint32_t bits = field == Offset12  ? size
                             : field == Offset8 ? (size & 0xF0) << 4 | (size & 15)
                                                : size / 4;
  return offset < 0 ? bits : bits | addsOffset;
}

std::span<const Operand> registerList(const Instruction& instruction) {
  const auto rest = instruction.operands().subspan(instruction.row->operandCount());
  // A conditional load's list of defs may be followed by uses of their old values.
  const auto end = std::ranges::find_if(rest, [&](const Operand& operand) {
    return !operand.isRegister() || operand.isDef != rest[0].isDef;
  });
  return {rest.begin(), end};
}

std::uint32_t encode(const Instruction& instruction) {
  const InstructionRow& row = *instruction.row;
  if (row.syntax.empty())
    throw InternalError(std::string(row.name) + " has no encoding");
  std::uint32_t bits = row.bits;
  for (unsigned i = 0; i < row.operands.size() && row.operands[i].role != Role::None; ++i) {
    require(i < instruction.operandCount, "an instruction lacks an operand");
    const OperandRow& field = row.operands[i];
    const Operand& operand = instruction.operand(i);
    bits |= operandBits(field, operand);
    if (field.tiedTo >= 0)
      require(operand.id == instruction.operand(field.tiedTo).id, "tied operands differ");
    else if (isSecondOfPair(field))
      require(operand.id == instruction.operand(i - 1).id + 1 &&
                  (field.registerClass != Core || numberOf(operand, Core) % 2 == 1),
              "a register pair is not an even register and the next");
  }
  if (hasList[instruction.opcode])
    bits = withList(instruction, bits);
  if (instruction.setsFlags) {
    require(mentions(row, "{s}"), "this instruction cannot set the flags");
    bits |= setsFlagsBit;
  }
  if (row.bits >> 28 == 0)
    return bits | conditionBits(instruction.condition);
  require(instruction.condition == always, "this instruction cannot have a condition");
  return bits;
}

} // namespace nj::arm
