#include "compiler/target/mips/operands.h"

#include <algorithm>
#include <charconv>

namespace nj::mips {
namespace {

using assembler::Cursor;

constexpr std::string_view addressSyntax = "$2($1)";

/// The number that follows `prefix` in a register's name, if it is below `limit`.
std::optional<unsigned> numberAfter(std::string_view prefix, std::string_view name,
                                    unsigned limit) {
  if (!name.starts_with(prefix))
    return std::nullopt;
  unsigned number = 0;
  const auto [end, error] = std::from_chars(name.begin() + prefix.size(), name.end(), number);
  if (error != std::errc() || end != name.end() || number >= limit)
    return std::nullopt;
  return number;
}

std::optional<Register> registerNamed(std::string_view name) {
  if (!name.starts_with('$'))
    return std::nullopt;
  if (const auto number = numberAfter("$", name, 32))
    return ZERO + *number;
  if (const auto number = numberAfter("$f", name, 32))
    return F0 + *number;
  if (const auto number = numberAfter("$ta", name, 4))
    return A4 + *number;
  if (const auto number = numberAfter("$kt", name, 2))
    return K0 + *number;
  if (name == "$s8" || name == "$AT")
    return name == "$s8" ? FP : AT;
  for (Register reg = ZERO; reg <= RA; ++reg)
    if (registerNames[reg] == name.substr(1))
      return reg;
  return std::nullopt;
}

/// Takes the longest operator that the text starts with.
Relocation readOperator(Cursor& cursor) {
  Relocation found = NoRelocation;
  for (auto kind = Low; cursor.peek() == '%' && kind < relocationLimit;
       kind = static_cast<Relocation>(kind + 1))
    if (openingOf(kind).size() > openingOf(found).size() &&
        cursor.rest().starts_with(openingOf(kind)))
      found = kind;
  cursor.skip(openingOf(found).size());
  return found;
}

bool startsWithRegister(Cursor cursor) {
  return readRegister(cursor).has_value();
}

} // namespace

std::optional<Register> readRegister(Cursor& cursor) {
  const auto reg = registerNamed(cursor.peekWord());
  if (reg)
    cursor.word();
  return reg;
}

bool takesAddress(Opcode opcode) {
  return rowOf(opcode).syntax.ends_with(addressSyntax) &&
         rowOf(opcode).operands[2].field == Signed16;
}

std::optional<Miss> Binder::bind(const Candidate& candidate, std::string_view operands) {
  const std::string_view syntax = rowOf(candidate.opcode).syntax;
  statement = {{candidate.opcode, {}}};
  const std::optional<Miss> miss = followSyntax(syntax, operands);
  if (!miss || !isLenient || !takesAddress(candidate.opcode))
    return miss;
  // An address without a base register.
  statement = {{candidate.opcode, {0, ZERO}}};
  return followSyntax(syntax.substr(0, syntax.rfind('(')), operands) ? miss : std::nullopt;
}

bool Binder::readWord(std::string_view, std::string_view& text) {
  Cursor cursor(text);
  if (readRegister(cursor) != ZERO)
    return false;
  text = cursor.rest();
  return true;
}

std::optional<Miss> Binder::readOperand(std::string_view placeholder, std::string_view& text) {
  const unsigned index = placeholder[0] - '0';
  const std::uint8_t field = rowOf(statement.word.opcode).operands[index].field;
  Cursor cursor(text);
  const bool isNumbered = field == TestedCode || field == WrittenCode || field == Control;
  const std::optional<Miss> miss = isRegisterField(field) ? registerOperand(index, cursor)
                                   : isNumbered           ? numberedOperand(index, cursor)
                                                          : valueOperand(index, cursor);
  text = cursor.rest();
  return miss;
}

std::optional<Miss> Binder::registerOperand(unsigned index, Cursor& cursor) {
  const InstructionRow& row = rowOf(statement.word.opcode);
  const ClassId wanted = row.operands[index].registerClass;
  const char* start = cursor.position();
  const std::optional<Register> reg = readRegister(cursor);
  if (reg && (*reg >= F0) == (wanted != General)) {
    statement.word.operands[index] = firstOfClass[wanted] + registers[*reg].encoding;
    return std::nullopt;
  }
  if (!reg && isLenient && wanted == General && index > 0 && row.operands[index].field == Rt &&
      row.operands[index - 1].field == Rs && !row.has(property::Loads | property::Stores)) {
    if (const auto value = host_.tryExpression(cursor); value && value->isConstant()) {
      statement.word.operands[index] = value->addend;
      statement.numberAt = index;
      return std::nullopt;
    }
  }
  return Miss{start, wanted == General ? "a general register" : "a floating-point register"};
}

std::optional<Miss> Binder::numberedOperand(unsigned index, Cursor& cursor) {
  const std::uint8_t field = rowOf(statement.word.opcode).operands[index].field;
  const char* start = cursor.position();
  const std::string_view name = cursor.word();
  std::optional<unsigned> number =
      numberAfter(field == Control ? "$" : "$fcc", name, fields[field].most + 1);
  if (!number && (statement.word.opcode == CFC1 || statement.word.opcode == CTC1))
    number = numberAfter("$f", name, 32);
  if (!number)
    return Miss{start, fields[field].expected};
  statement.word.operands[index] = *number;
  return std::nullopt;
}

std::optional<Miss> Binder::valueOperand(unsigned index, Cursor& cursor) {
  Word& word = statement.word;
  const OperandRow& operand = rowOf(word.opcode).operands[index];
  const bool isOffset = index == 2 && takesAddress(word.opcode);
  const bool isTarget = operand.field == NearTarget || operand.field == FarTarget;
  const Miss miss{cursor.position(), fields[operand.field].expected};
  if (Cursor ahead = cursor; ahead.accept('(') && startsWithRegister(ahead))
    return isOffset || word.opcode == SYNCI ? std::nullopt : std::optional(miss);
  if (startsWithRegister(cursor))
    return miss;

  const bool isLiteral = operand.role == OperandRow::Role::Literal;
  const Relocation relocation = isLiteral && !isTarget ? readOperator(cursor) : NoRelocation;
  const std::optional<assembler::Value> value = host_.tryExpression(cursor);
  if (!value)
    return miss;
  for (auto open = std::ranges::count(openingOf(relocation), '('); open > 0; --open)
    if (!cursor.accept(')'))
      return Miss{cursor.position(), "')'"};

  if (value->isConstant() && relocation <= Highest) {
    word.operands[index] = partOf(relocation, value->addend);
    if (relocation != NoRelocation && operand.field == Unsigned16)
      word.operands[index] &= 0xFFFF;
    const bool isLongShift = word.opcode >= DSLL && word.opcode <= DROTR && value->addend >> 6 == 0;
    if (fits(word, index) || (isLenient && (isOffset || isLongShift)))
      return std::nullopt;
    const bool overruns = operand.field >= Size && operand.field <= SizeAsEndHigh &&
                          value->addend >= 1 && value->addend <= fields[operand.field].most;
    return Miss{miss.at, overruns ? "a size that keeps the field in its register" : miss.expected,
                true};
  }
  const bool isAddress = isOffset && relocation == NoRelocation && value->minus == noSymbol;
  if (!isLiteral || (isAddress && !isLenient))
    return miss;
  statement.literal = value;
  if (relocation != NoRelocation || isAddress)
    word.relocation = relocation;
  else if (isTarget)
    word.relocation = operand.field == NearTarget ? Branch16 : Jump26;
  else
    word.relocation = operand.field == Signed16 ? Signed16Value : Unsigned16Value;
  return std::nullopt;
}

} // namespace nj::mips
