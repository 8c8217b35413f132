#include "compiler/target/arm/operand_reader.h"

#include "compiler/target/arm/aliases.h"
#include "compiler/target/arm/fixups.h"
#include "compiler/target/arm/named_operands.h"

namespace nj::arm {

using namespace assembler;

namespace {

constexpr std::string_view classDescriptions[] = {"a register", "a register from s0 to s31",
                                                  "a register from d0 to d15"};
constexpr std::string_view listDescriptions[] = {
    "a list of core registers", "a list of single registers", "a list of double registers"};

std::optional<Shift> takeShiftName(Cursor& cursor) {
  for (const Shift kind : {Lsl, Lsr, Asr, Ror})
    if (cursor.acceptWord(shiftNames[kind]))
      return kind;
  return cursor.acceptWord("asl") ? std::optional(Lsl) : std::nullopt;
}

} // namespace

std::optional<Miss> OperandReader::bind(const Candidate& candidate, std::string_view operands) {
  // The first has a table after it, and the second is B under another name.
  if (candidate.opcode == JUMPTABLE || candidate.opcode == TAILB)
    return Miss{};
  const InstructionRow& row = description.instructions[candidate.opcode];
  instruction_ = {.row = &row,
                  .opcode = candidate.opcode,
                  .condition = candidate.condition,
                  .setsFlags = candidate.setsFlags};
  operands_.assign(row.operandCount(), {});
  places_ = {};
  pending_.reset();
  if (const Result failure = followSyntax(row.syntax, operands))
    return failure;
  for (unsigned i = 0; i < row.operandCount(); ++i)
    if (row.operands[i].tiedTo >= 0 && places_[i] == nullptr)
      operands_[i] = operands_[row.operands[i].tiedTo];
  instruction_.first = operands_.data();
  instruction_.operandCount = static_cast<std::uint32_t>(operands_.size());
  return std::nullopt;
}

std::optional<Miss> OperandReader::readOperand(std::string_view placeholder,
                                               std::string_view& text) {
  Cursor cursor(text);
  Result failure;
  if (placeholder == "list") {
    failure = readList(cursor);
  } else {
    index_ = placeholder[0] - '0';
    places_[index_] = text.data();
    failure = read(cursor);
  }
  text = cursor.rest();
  return failure;
}

bool OperandReader::readWord(std::string_view word, std::string_view& text) {
  Cursor cursor(text);
  bool found = false;
  if (const Register reg = builtInRegister(word); reg != noRegister)
    found = names_.take(cursor) == reg;
  else if (word == "0")
    found = takeFloat(cursor) == 0.0;
  else
    found = cursor.acceptWord(word) || (word == "APSR_nzcv" && names_.take(cursor) == PC);
  if (found)
    text = cursor.rest();
  return found;
}

bool OperandReader::omitOperand(std::string_view placeholder, std::string_view text) {
  const unsigned index = placeholder[0] - '0';
  const OperandRow& row = instruction_.row->operands[index];
  Cursor cursor(text);
  if (isSecondOfPair(row) && row.registerClass == Core) {
    operands_[index] = use(operands_[index - 1].id + 1);
    return cursor.accept(',') && names_.take(cursor) == noRegister;
  }
  const bool isOffset = row.field == Offset12 || row.field == Offset8 || row.field == OffsetVfp;
  return (isOffset || row.field == Opcode2) && cursor.peek() != ',' &&
         (cursor.atEnd() || cursor.peek() == ']');
}

std::optional<Miss> OperandReader::give(std::int64_t value) {
  operands_[index_] = immediate(value);
  return std::nullopt;
}

std::optional<Miss> OperandReader::givePending(const Value& value) {
  const std::uint8_t kind = fixupKindOf(instruction_, field());
  if (kind == Fixup::Absolute)
    return Miss{places_[index_], "a number that is known here", true};
  const bool isBranch = field() == Branch24 || field() == Branch25;
  if (value.kind != Fixup::Absolute && (!isBranch || value.kind != fixup::Plt))
    return Miss{places_[index_], "a symbol without this suffix", true};
  pending_ = {value, index_, kind, false};
  operands_[index_] = symbolOperand(value.symbol);
  return std::nullopt;
}

std::optional<Miss> OperandReader::miss(bool isClose) const {
  const bool isVague = !isClose && (field() == Modified || field() == HalfWord);
  return Miss{places_[index_], isVague ? "an immediate" : fields[field()].expected, isClose};
}

std::optional<Value> OperandReader::takeImmediate(Cursor& cursor) {
  if (cursor.accept('#') || cursor.accept('$'))
    return cursor.peek() != ':' ? std::optional(host_.expression(cursor)) : std::nullopt;
  Cursor ahead = cursor;
  ahead.accept('-');
  if (names_.take(ahead) != noRegister || takeShiftName(ahead) || ahead.atEnd())
    return std::nullopt;
  ahead = cursor;
  const auto value = host_.tryExpression(ahead);
  if (!value || !value->isConstant())
    return std::nullopt;
  cursor = ahead;
  return value;
}

std::optional<Miss> OperandReader::read(Cursor& cursor) {
  switch (field()) {
  case NotEncoded:
  case Rd:
  case Rn:
  case Rs:
  case Rm:
  case Vd:
  case Vn:
  case Vm:
    return readRegister(cursor);
  case IndexRm:
    return readIndex(cursor);
  case Modified:
    return readModified(cursor);
  case ShiftBy:
    return readShift(cursor, operands_[index_].value);
  case ShiftKind: {
    const auto kind = takeShiftName(cursor);
    return kind ? give(*kind) : miss(false);
  }
  case Rotation:
  case LeftShift:
    return cursor.accept(',') ? readFixedShift(cursor) : give(0);
  case RightShift:
  case SaturateShift:
    return readFixedShift(cursor);
  case Offset12:
  case Offset8:
  case OffsetVfp:
    return readOffset(cursor);
  case HalfWord:
    return readHalfWord(cursor);
  default:
    return fields[field()].isPlain ? readPlain(cursor) : readLabel(cursor);
  }
}

std::optional<Miss> OperandReader::readRegister(Cursor& cursor) {
  const ClassId wanted = instruction_.row->operands[index_].registerClass;
  const char* at = cursor.position();
  const Register reg = names_.take(cursor);
  if (reg == noRegister || registers[reg].registerClass != wanted)
    return Miss{at, classDescriptions[wanted]};
  operands_[index_] = use(reg);
  return std::nullopt;
}

std::optional<Miss> OperandReader::readList(Cursor& cursor) {
  const ClassId wanted = listClass(*instruction_.row);
  const char* at = cursor.position();
  const std::vector<Register> list = names_.takeList(cursor);
  if (list.empty() || registers[list[0]].registerClass != wanted)
    return Miss{at, listDescriptions[wanted]};
  for (const Register reg : list)
    operands_.push_back(use(reg));
  return std::nullopt;
}

std::optional<Miss> OperandReader::readIndex(Cursor& cursor) {
  const bool subtracts = !cursor.accept('+') && cursor.accept('-');
  if (Result failure = readRegister(cursor)) {
    failure->at = places_[index_];
    return failure;
  }
  std::int64_t& form = operands_[index_ + 1].value;
  if (instruction_.row->operands[index_ + 1].field == ScaledIndex && cursor.accept(','))
    if (const Result failure = readShift(cursor, form))
      return failure;
  form = (form == shiftByZeroField ? 0 : form) | (subtracts ? subtractIndex : 0);
  return std::nullopt;
}

std::optional<Miss> OperandReader::readShift(Cursor& cursor, std::int64_t& packed) {
  if (cursor.acceptWord("rrx")) {
    packed = packShift(Ror, 0) | shiftByZeroField;
    return std::nullopt;
  }
  const auto kind = takeShiftName(cursor);
  if (!kind)
    return Miss{cursor.position(), fields[ShiftBy].expected};
  const char* at = cursor.position();
  const std::int64_t most = *kind == Lsr || *kind == Asr ? 32 : 31;
  auto amount = takeImmediate(cursor);
  if (amount && !amount->isConstant() && (field() == ShiftBy || field() == IndexRm)) {
    pending_ = {*amount, index_, fixup::LateShift, false};
    amount = {{.addend = 1}};
  }
  if (!amount || !amount->isConstant() || amount->addend < 0 || amount->addend > most)
    return Miss{at, most == 32 ? "an amount from 0 to 32" : "an amount from 0 to 31",
                amount.has_value()};
  const auto held = static_cast<unsigned>(amount->addend & 31);
  packed = packShift(amount->addend == 0 ? Lsl : *kind, held) | (held == 0 ? shiftByZeroField : 0);
  return std::nullopt;
}

/// A shift of which the instruction has only one or two kinds.
std::optional<Miss> OperandReader::readFixedShift(Cursor& cursor) {
  places_[index_] = cursor.position();
  std::int64_t packed = 0;
  if (readShift(cursor, packed))
    return miss(true);
  const std::int64_t kind = packed >> 5 & 3;
  const std::int64_t held = packed & 31;
  if (field() == Rotation)
    return packed == shiftByZeroField || (kind == Ror && held != 0 && held % 8 == 0) ? give(held)
                                                                                     : miss(true);
  if (field() == SaturateShift)
    return kind == Lsl || kind == Asr ? give(held << 1 | (kind == Asr ? 1 : 0)) : miss(true);
  return kind == (field() == LeftShift ? Lsl : Asr) ? give(held) : miss(true);
}

std::optional<Miss> OperandReader::readModified(Cursor& cursor) {
  const auto value = takeImmediate(cursor);
  if (!value)
    return miss(false);
  if (!value->isConstant())
    return givePending(*value);
  const auto bits = static_cast<std::uint32_t>(value->addend);
  if (Cursor ahead = cursor; value->addend >= 0 && value->addend < 256 && ahead.accept(',')) {
    const char* at = ahead.position();
    const auto rotation = takeImmediate(ahead);
    if (!rotation || !rotation->isConstant() || (rotation->addend & ~30) != 0)
      return Miss{at, "an even rotation from 0 to 30", rotation.has_value()};
    cursor = ahead;
    return give(withRotation(static_cast<std::uint32_t>(rotation->addend << 7) | bits));
  }
  if (!fitsWord(value->addend))
    return miss(true);
  if (isModified(bits))
    return give(bits);
  for (const OppositeRow& row : oppositeRows()) {
    if (row.opcode == instruction_.opcode && isModified(row.change(bits))) {
      instruction_.opcode = row.opposite;
      instruction_.row = &description.instructions[row.opposite];
      return give(row.change(bits));
    }
  }
  return miss(true);
}

std::optional<Miss> OperandReader::readOffset(Cursor& cursor) {
  const auto value = takeImmediate(cursor);
  if (!value)
    return Miss{places_[index_], "an offset"};
  if (!value->isConstant())
    return givePending(*value);
  if (value->text == "-0")
    return give(minusZero);
  // An address wraps round, so 0xfffffffc is -4.
  const std::int64_t offset = static_cast<std::int32_t>(value->addend);
  return fitsWord(value->addend) && offsetFits(field(), offset) ? give(offset) : miss(true);
}

std::optional<Miss> OperandReader::readLabel(Cursor& cursor) {
  const Opcode opcode = instruction_.opcode;
  if ((opcode == LDRlit || opcode == VLDRSlit || opcode == VLDRDlit) && cursor.accept('=')) {
    cursor.accept('#');
    const Value value = host_.expression(cursor);
    if (opcode != VLDRDlit && !fitsWord(value.addend))
      return Miss{startOf(value.text), "a value of at most 32 bits", true};
    pending_ = {value, index_, fixupKindOf(instruction_, field()), true};
    return std::nullopt;
  }
  const bool isBranch = field() == Branch24 || field() == Branch25;
  if (Cursor ahead = cursor; cursor.atEnd() || cursor.peek() == '[' || cursor.peek() == '=' ||
                             (!isBranch && cursor.peek() == '#') ||
                             (field() != Branch24 && names_.take(ahead) != noRegister))
    return Miss{places_[index_], "a label"};
  cursor.accept('#');
  const Value value = host_.expression(cursor);
  if (!value.isConstant())
    return givePending(value);
  const std::int64_t ahead = field() == Branch25 ? value.addend & ~2 : value.addend;
  return isBranch && fitsWord(ahead) && branchReaches(ahead + pcAhead) ? give(value.addend)
                                                                       : miss(true);
}

std::optional<Miss> OperandReader::readHalfWord(Cursor& cursor) {
  Cursor ahead = cursor;
  ahead.accept('#');
  if (!ahead.accept(':'))
    return readPlain(cursor);
  const bool isUpper = ahead.acceptWord("upper16");
  if ((!isUpper && !ahead.acceptWord("lower16")) || !ahead.accept(':'))
    return miss(true);
  cursor = ahead;
  const Value value = host_.expression(cursor);
  if (value.isConstant())
    return give(value.addend >> (isUpper ? 16 : 0) & 0xFFFF);
  const Result failure = givePending(value);
  if (pending_ && isUpper)
    pending_->fixupKind = fixup::Upper16;
  return failure;
}

std::optional<Miss> OperandReader::readPlain(Cursor& cursor) {
  if (const auto named = takeNamedOperand(field(), cursor))
    return give(*named);
  if (!takesNumbers(field()))
    return miss(field() == FloatImmediate && cursor.peek() == '#');
  const auto value = takeImmediate(cursor);
  if (!value)
    return miss(false);
  if (!value->isConstant())
    return field() == HalfWord ? miss(true) : givePending(*value);
  const std::int64_t number = value->addend;
  if (field() == TopBit) {
    const std::int64_t lowest = operands_[index_ - 1].value;
    return number >= 1 && number <= 32 - lowest ? give(lowest + number - 1) : miss(true);
  }
  if (field() == Fraction16 || field() == Fraction32)
    return (field() == Fraction16 ? number >= 0 && number <= 16 : number >= 1 && number <= 32)
               ? give(fractionField(field(), number))
               : miss(true);
  return number >= fields[field()].least && number <= fields[field()].most() ? give(number)
                                                                             : miss(true);
}

} // namespace nj::arm
