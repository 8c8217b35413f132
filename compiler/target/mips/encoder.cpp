#include "compiler/target/mips/encoder.h"

#include "compiler/assembler/match_encoding.h"
#include "compiler/support/error.h"

namespace nj::mips {
namespace {

/// The number in a field is the operand less this.
std::int64_t biasOf(const Word& word, unsigned index) {
  const OperandRow& operand = rowOf(word.opcode).operands[index];
  switch (operand.field) {
  case PositionHigh:
  case Size:
  case SizeHigh:
    return fields[operand.field].least;
  case SizeAsEnd:
    return 1 - word.operands[index - 1];
  case SizeAsEndHigh:
    return 33 - word.operands[index - 1];
  default:
    return isRegisterField(operand.field) ? firstOfClass[operand.registerClass] : 0;
  }
}

bool countsWords(std::uint8_t field) {
  return field == NearTarget || field == FarTarget;
}

std::vector<EncodingMatcher::Pattern> patterns() {
  std::vector<EncodingMatcher::Pattern> found;
  for (Opcode opcode = generic::count; opcode < opcodeCount; ++opcode) {
    const InstructionRow& row = rowOf(opcode);
    std::uint32_t open = 0;
    for (const OperandRow& operand : row.operands)
      open |= maskOf(operand.field);
    if (!row.has(property::Pseudo | Composite | Macro))
      found.push_back({opcode, static_cast<std::uint32_t>(row.bits), ~open});
  }
  return found;
}

} // namespace

unsigned literalIndex(Opcode opcode) {
  unsigned index = 0;
  while (index < 3 && rowOf(opcode).operands[index].role != OperandRow::Role::Literal)
    ++index;
  return index;
}

bool fits(const Word& word, unsigned index) {
  const std::uint8_t field = rowOf(word.opcode).operands[index].field;
  const std::int64_t value =
      word.operands[index] - (isRegisterField(field) ? biasOf(word, index) : 0);
  if (value < fields[field].least || value > fields[field].most)
    return false;
  if (field < Size || field > SizeAsEndHigh)
    return !countsWords(field) || value % 4 == 0;
  const std::int64_t end = word.operands[index - 1] + value;
  if (word.opcode == EXT || field == SizeAsEnd)
    return end <= 32;
  return end <= 64 && (field != SizeAsEndHigh || end > 32);
}

std::uint32_t encode(const Word& word) {
  const InstructionRow& row = rowOf(word.opcode);
  require(word.opcode >= generic::count && !row.has(property::Pseudo | Composite | Macro),
          "an instruction without an encoding has reached the encoder");
  auto bits = static_cast<std::uint32_t>(row.bits);
  for (unsigned i = 0; i < word.operands.size(); ++i) {
    const OperandRow& operand = row.operands[i];
    if (operand.field == NotEncoded ||
        (word.relocation != NoRelocation && operand.role == OperandRow::Role::Literal))
      break;
    require(fits(word, i), "an operand does not fit its field");
    std::int64_t value = word.operands[i] - biasOf(word, i);
    if (operand.field == RtAndRd)
      value |= value << 5;
    else if (countsWords(operand.field))
      value /= 4;
    bits |=
        static_cast<std::uint32_t>(value) << fields[operand.field].shift & maskOf(operand.field);
  }
  return bits;
}

std::optional<Word> decode(std::uint32_t bits) {
  static const EncodingMatcher matcher(patterns(), 24);
  Word word;
  const auto accepts = [&](Opcode opcode) {
    word = {opcode, {}};
    for (unsigned i = 0; i < word.operands.size(); ++i) {
      const std::uint8_t field = rowOf(opcode).operands[i].field;
      std::int64_t value = (bits & maskOf(field)) >> fields[field].shift;
      if (field == Signed16 || field == NearTarget)
        value = static_cast<std::int16_t>(value);
      else if (field == RtAndRd)
        value &= 31;
      word.operands[i] = value * (countsWords(field) ? 4 : 1) + biasOf(word, i);
      if (!fits(word, i))
        return false;
    }
    return encode(word) == bits;
  };
  return matcher.find(bits, accepts) ? std::optional(word) : std::nullopt;
}

} // namespace nj::mips
