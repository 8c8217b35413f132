// The assembler's macros: what looks like one instruction, and is none or needs more.
#include "compiler/mc/assembly_writer.h"
#include "compiler/target/mips/expand.h"
#include "compiler/target/mips/parser.h"

namespace nj::mips {
namespace {

using assembler::SyntaxError;

const assembler::Value* literalOf(const Statement& statement) {
  return statement.literal ? &*statement.literal : nullptr;
}

/// An instruction for 32 bits takes a number that fills them as negative.
std::int64_t asWord(std::int64_t value) {
  if (value < INT32_MIN || value > UINT32_MAX)
    throw SyntaxError(nullptr, "the number does not fit 32 bits");
  return static_cast<std::int32_t>(value);
}

bool takesWords(Opcode opcode) {
  return opcode == ADD || opcode == ADDU || opcode == SUB || opcode == SUBU || opcode == MUL ||
         (opcode >= DIVlow && opcode <= DIVUhigh);
}

Opcode additionFor(Opcode subtraction) {
  switch (subtraction) {
  case SUB:
    return ADDI;
  case SUBU:
    return ADDIU;
  case DSUB:
    return DADDI;
  case DSUBU:
    return DADDIU;
  default:
    return 0;
  }
}

/// The amount is below 64.
Word longShift(Word word) {
  if (word.operands[2] >= 32) {
    word.opcode += DSLL32 - DSLL;
    word.operands[2] -= 32;
  }
  return word;
}

} // namespace

Register AssemblyParser::scratch() const {
  if (options_.scratch == noRegister)
    throw SyntaxError(nullptr, "this macro needs $at, which .set noat has taken away");
  return options_.scratch;
}

void AssemblyParser::loadNumber(Register to, std::int64_t value) {
  for (const Word& word : loadConstant(to, value, (options_.features & Release2) != 0))
    emit(word);
}

/// Makes it an instruction that can hold the number, or else puts that into a register.
void AssemblyParser::replaceNumber(Word& word, unsigned index) {
  std::int64_t& operand = word.operands[index];
  const std::int64_t value = takesWords(word.opcode) ? asWord(operand) : operand;
  if (additionFor(word.opcode) != 0 && value > -0x8000 && value <= 0x8000) {
    word.opcode = additionFor(word.opcode);
    operand = -value;
  } else if (word.opcode == ROL || word.opcode == DROL) {
    operand = (64 - (value & 63)) & (word.opcode == ROL ? 31 : 63);
    word.opcode = word.opcode == ROL ? ROTR : DROTR;
  } else if (value == 0) {
    operand = ZERO;
  } else {
    operand = scratch();
    loadNumber(scratch(), value);
  }
}

void AssemblyParser::loadAddress(Register to, const Value& address) {
  if (!isPositionIndependent_) {
    emit(LUI, {to}, Highest, address);
    emit(DADDIU, {to, to}, Higher, address);
    for (const Relocation part : {High, Low}) {
      emit({DSLL, {to, to, 16}});
      emit(DADDIU, {to, to}, part, address);
    }
    return;
  }
  // The entry of a global symbol cannot have an addend.
  Value symbol = address;
  symbol.addend = 0;
  const std::string name = symbolExpression(host_.object().symbols[address.symbol].name);
  if (address.addend != 0)
    symbol.text = name;
  emit(LD, {to, gp_}, GotEntry, symbol);
  if (address.addend != 0 && fitsSigned16(address.addend)) {
    emit({DADDIU, {to, to, address.addend}});
  } else if (address.addend != 0) {
    if (to == scratch())
      throw SyntaxError(nullptr, "the offset from the symbol does not fit 16 bits");
    loadNumber(scratch(), address.addend);
    emit({DADDU, {to, to, scratch()}});
  }
}

/// Leaves the statement with a base and an offset that fits, even when `span` is added to it.
void AssemblyParser::reachAddress(Statement& statement, std::int64_t span) {
  Word& word = statement.word;
  auto& [data, base, offset, unused] = word.operands;
  if (word.relocation != NoRelocation && span != 0)
    throw SyntaxError(nullptr, "an unaligned access cannot take a part of an address");
  if (word.relocation != NoRelocation ||
      (!statement.literal && fitsSigned16(offset) && fitsSigned16(offset + span)))
    return;
  const bool isPlainLoad = (word.opcode >= LB && word.opcode <= LD) || word.opcode == DLA;
  const Register work =
      isPlainLoad && data != base && data != ZERO ? static_cast<Register>(data) : scratch();
  if (statement.literal) {
    loadAddress(work, *statement.literal);
    statement.literal.reset();
  } else {
    const std::int64_t low = span == 0 && word.opcode != DLA ? partOf(Low, offset) : 0;
    loadNumber(work, static_cast<std::int64_t>(static_cast<std::uint64_t>(offset) - low));
    offset = low;
  }
  if (base != ZERO)
    emit({DADDU, {work, work, base}});
  base = work;
}

/// Position-independent code has no absolute jumps.
void AssemblyParser::jumpToSymbol(const Statement& statement) {
  const Value* target = literalOf(statement);
  if (target == nullptr || !isPositionIndependent_) {
    emit(statement.word, target);
  } else if (statement.word.opcode == J) {
    emit(BEQ, {ZERO, ZERO}, Branch16, *target);
  } else {
    if (target->symbol == noSymbol || target->minus != noSymbol)
      throw SyntaxError(nullptr, "expected a function");
    loadAddress(T9, *target);
    emit({JALR, {RA, T9}});
  }
}

/// The rows come as less, at most, greater, at least; signed and then unsigned.
void AssemblyParser::compareAndBranch(const Statement& statement) {
  const Word& word = statement.word;
  const auto [left, right, distance, unused] = word.operands;
  const unsigned relation = (word.opcode - BLT) % 4;
  const bool isSigned = word.opcode < BLTU;
  if (isSigned && right == ZERO) {
    emit({std::array{BLTZ, BLEZ, BGTZ, BGEZ}[relation], {left, distance}, word.relocation},
         literalOf(statement));
    return;
  }
  const bool swaps = relation == 1 || relation == 2;
  emit({isSigned ? SLT : SLTU, {scratch(), swaps ? right : left, swaps ? left : right}});
  emit({relation % 2 == 0 ? BNE : BEQ, {scratch(), ZERO, distance}, word.relocation},
       literalOf(statement));
}

void AssemblyParser::setByComparison(const Word& word) {
  const auto [result, left, right, unused] = word.operands;
  if (word.opcode == SEQ || word.opcode == SNE) {
    if (right != ZERO)
      emit({XOR, {result, left, right}});
    const std::int64_t difference = right != ZERO ? result : left;
    emit(word.opcode == SEQ ? Word{SLTIU, {result, difference, 1}}
                            : Word{SLTU, {result, ZERO, difference}});
    return;
  }
  const bool swaps = word.opcode != SGE && word.opcode != SGEU;
  emit({word.opcode < SLEU ? SLT : SLTU, {result, swaps ? right : left, swaps ? left : right}});
  if (word.opcode != SGT && word.opcode != SGTU)
    emit({XORI, {result, result, 1}});
}

void AssemblyParser::unalignedAccess(const Statement& statement) {
  const Opcode opcode = statement.word.opcode;
  const auto [data, base, offset, unused] = statement.word.operands;
  const bool wide = opcode == ULD || opcode == USD;
  const std::int64_t last = offset + (wide ? 7 : 3);
  if (opcode == USW || opcode == USD) {
    emit({wide ? SDL : SWL, {data, base, last}});
    emit({wide ? SDR : SWR, {data, base, offset}});
  } else if (opcode == ULW || opcode == ULD) {
    const std::int64_t work = data == base ? scratch() : data;
    emit({wide ? LDL : LWL, {work, base, last}});
    emit({wide ? LDR : LWR, {work, base, offset}});
    if (work != data)
      emit({OR, {data, work, ZERO}});
  } else if (opcode == USH && base == scratch()) {
    throw SyntaxError(nullptr, "this address needs $at, and so does the store");
  } else if (opcode == USH) {
    emit({SB, {data, base, offset}});
    emit({DSRL, {scratch(), data, 8}});
    emit({SB, {scratch(), base, offset + 1}});
  } else {
    const std::int64_t high = base == scratch() ? data : scratch();
    const std::int64_t low = base == scratch() ? base : data;
    emit({opcode == ULH ? LB : LBU, {high, base, offset + 1}});
    emit({LBU, {low, base, offset}});
    emit({SLL, {high, high, 8}});
    emit({OR, {data, low, high}});
  }
}

void AssemblyParser::expandStatement(Statement statement) {
  Word& word = statement.word;
  if (statement.numberAt)
    replaceNumber(word, *statement.numberAt);
  const Opcode opcode = word.opcode;
  if (takesAddress(opcode))
    reachAddress(statement, opcode < ULH ? 0 : opcode == ULD || opcode == USD ? 7 : 3);
  const auto [result, first, second, unused] = word.operands;

  if (opcode == LI || opcode == LIword) {
    loadNumber(static_cast<Register>(result), opcode == LI ? first : asWord(first));
  } else if (rowOf(opcode).has(Composite)) {
    for (const Word& part : expand(word))
      emit(part);
  } else if (opcode >= DSLL && opcode <= DROTR) {
    emit(longShift(word));
  } else if (opcode == J || opcode == JAL) {
    jumpToSymbol(statement);
  } else if (!rowOf(opcode).has(Macro)) {
    emit(word, literalOf(statement));
  } else if (opcode == DLA) {
    if (emitted_ == 0 || result != first)
      emit({DADDIU, word.operands, word.relocation}, literalOf(statement));
  } else if (opcode <= BGEU) {
    compareAndBranch(statement);
  } else if (opcode <= SGTU) {
    setByComparison(word);
  } else if (opcode == ROL || opcode == DROL) {
    const std::int64_t work = result != first ? result : scratch();
    emit({DSUBU, {work, ZERO, second}});
    emit({opcode == ROL ? ROTRV : DROTRV, {result, first, work}});
  } else if (opcode == ABS || opcode == DABS) {
    emit({DSRA32, {scratch(), first, 31}});
    emit({XOR, {result, first, scratch()}});
    emit({opcode == ABS ? SUB : DSUB, {result, result, scratch()}});
  } else {
    unalignedAccess(statement);
  }
}

} // namespace nj::mips
