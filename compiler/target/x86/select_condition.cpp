// Comparisons, and what reads their flags. The flags are set afresh for each node that tests them.

#include "compiler/dag/overflow.h"
#include "compiler/target/x86/selection.h"

namespace nj::x86 {
namespace {

using dag::Op;
using dag::Relation;
using dag::Value;
namespace outcome = dag::outcome;

Condition conditionOf(Relation relation) {
  constexpr std::array<Condition, 10> conditions = {E, NE, B, AE, BE, A, L, GE, LE, G};
  return conditions.at(static_cast<unsigned>(relation));
}

bool isExtendedFrom(Value value, unsigned bits, bool isSigned) {
  return isSigned ? value.known().signBits > value.bits() - bits : value.possible() >> bits == 0;
}

/// A comparison of floats says "equal" for a NaN too, so these also need the parity flag.
bool needsParity(Value test) {
  return test.is(Op::FloatCompare) &&
         (test->payload == outcome::Equal || test->payload == (outcome::Any ^ outcome::Equal));
}

} // namespace

std::pair<unsigned, bool> Selection::narrowest(Value left, Value right, bool mayLoad) const {
  for (const Value side : {left, right}) {
    if (selector_.isWanted(side))
      continue;
    unsigned bits = 0;
    if (mayLoad && selector_.canFold(side))
      bits = side->access().bits;
    else if (side.is(Op::ZeroExtend) || side.is(Op::SignExtend))
      bits = 32;
    else if (side.is(Op::SignExtendLow))
      bits = side->payload;
    else if (side.isWithConstant(Op::And) && std::has_single_bit(side[1].constant() + 1))
      bits = std::bit_width(side[1].constant());
    if (bits < 8 || bits >= side.bits() || !std::has_single_bit(bits))
      continue;
    for (const bool isSigned : {false, true})
      if (isExtendedFrom(left, bits, isSigned) && isExtendedFrom(right, bits, isSigned))
        return {bits, isSigned};
  }
  return {left.bits(), true};
}

/// Gives the condition under which the two operands of `masked` have a bit in common.
Condition Selection::testBits(Value masked, bool mayLoad) {
  unsigned bits = masked.bits();
  Value left = masked[0];
  const Value right = masked[1];
  const auto testBit = [&](Value word, Value number) {
    emit(ofWidth(BT32rr, word.bits()), {in(word), in(low(number, std::countr_zero(word.bits())))});
    return B;
  };
  if (!right.isConstant()) {
    for (const unsigned side : {0U, 1U})
      if (masked[side].is(Op::Shl) && masked[side][0].isConstant(1) &&
          !selector_.isWanted(masked[side]))
        return testBit(masked[1 - side], masked[side][1]);
    for (const unsigned side : {0U, 1U})
      if (mayLoad && folds(masked[side], bits)) {
        emit(ofWidth(TEST32mr, bits), {address(masked[side][1]), in(masked[1 - side])});
        return NE;
      }
    emit(ofWidth(TEST32rr, bits), {in(left), in(right)});
    return NE;
  }

  const std::uint64_t mask = right.constant() & left.possible();
  const unsigned width = std::bit_width(mask);
  left = low(left, width);
  if (mask == 1 && left.is(Op::LShr) && !left[1].isConstant() && !selector_.isWanted(left))
    return testBit(left[0], left[1]);
  bits = width <= 8 ? 8 : width <= 32 ? 32 : 64;
  const std::int64_t number = dag::signExtend(mask, bits);
  if (mayLoad && selector_.canFold(left) && width != 0 && width <= left->access().bits) {
    const unsigned byte = std::countr_zero(mask) / 8;
    Sum sum = sumOf(left[1], true);
    if (mask >> 8 * byte <= UINT8_MAX && sum.addOffset(byte, 64)) {
      emit(TEST8mi, {operandsOf(sum), immediate(dag::signExtend(mask >> 8 * byte, 8))});
      return NE;
    }
    if (bits == 32 && left->access().bits >= 32) {
      emit(TEST32mi, {address(left[1]), immediate(number)});
      return NE;
    }
  }
  if (number == -1 || mask == UINT16_MAX) {
    emit(ofWidth(TEST32rr, width), {in(left), in(left)});
  } else if (fitsImmediate(number)) {
    emit(ofWidth(TEST32ri, bits), {in(left), immediate(number)});
  } else if (std::has_single_bit(mask)) {
    emit(BT64ri, {in(left), immediate(width - 1)});
    return B;
  } else {
    emit(TEST64rr, {in(masked[0]), in(right)});
  }
  return NE;
}

Condition Selection::compare(Value test) {
  Relation relation = test->relation();
  Value left = test[0];
  Value right = test[1];
  // Each user of the test would read the memory again.
  const bool mayLoad = test->uses == 1;
  if (isEquality(relation) && right.isConstant(0) && left.is(Op::And) &&
      !selector_.isWanted(left)) {
    const Condition someSet = testBits(left, mayLoad && left->uses == 1);
    return relation == Relation::Ne ? someSet : nj::opposite(someSet);
  }
  const auto [bits, isSigned] = narrowest(left, right, mayLoad);
  if (!isSigned)
    relation = withoutSign(relation);
  left = low(left, bits);
  right = low(right, bits);
  const auto number = asImmediate(right, bits);
  if (mayLoad && folds(left, bits)) {
    emit(ofWidth(number ? CMP32mi : CMP32mr, bits),
         {address(left[1]), number ? *number : in(right)});
    return conditionOf(relation);
  }
  if (!number) {
    if (mayLoad)
      withSource(ofWidth(CMP32rr, bits), right, bits, {in(left)});
    else
      emit(ofWidth(CMP32rr, bits), {in(left), in(right)});
    return conditionOf(relation);
  }

  // Against zero, and where possible by the sign alone, which any arithmetic gets right.
  Condition holds = conditionOf(relation);
  if (number->value == 0) {
    holds = holds == L ? Condition{S} : holds == GE ? Condition{NS} : holds;
  } else if (number->value == -1 && (holds == G || holds == LE)) {
    holds = holds == G ? NS : S;
  } else if (number->value == 1 && (holds == L || holds == GE)) {
    holds = holds == L ? LE : G;
  } else {
    emit(ofWidth(CMP32ri, bits), {in(left), *number});
    return holds;
  }
  emit(ofWidth(TEST32rr, bits), {in(left), in(left)});
  return holds;
}

/// A test whether a signed sum or difference overflowed repeats it. Gives `always` for any other.
Condition Selection::compareOverflow(Value test) {
  const Relation relation = test->relation();
  if ((relation != Relation::Slt && relation != Relation::Sge) || !test[1].isConstant(0))
    return always;
  const Value result = signedOverflowOf(test[0]);
  if (!result)
    return always;
  binary(result->op, result.bits(), selector_.temporary(Gpr), result[0], result[1]).setsFlags =
      true;
  return relation == Relation::Slt ? O : NO;
}

Condition Selection::compareWords(const dag::Node& node) {
  const unsigned count = node.operandCount / 2;
  if (const auto number = asImmediate(node.operand(count), 64))
    emit(CMP64ri, {in(node.operand(0)), *number});
  else
    emit(CMP64rr, {in(node.operand(0)), in(node.operand(count))});
  for (unsigned i = 1; i < count; ++i)
    binary(Op::SubNext, 64, selector_.temporary(Gpr), node.operand(i), node.operand(count + i))
        .setsFlags = true;
  return conditionOf(node.relation());
}

/// For a test that needsParity(), it gives the condition on the zero flag.
Condition Selection::compareFloats(const dag::Node& node) {
  // By the set of outcomes. A NaN looks like "less", so some sets need the operands swapped.
  struct Form {
    Condition holds;
    bool swapped = false;
  };
  constexpr std::array<Form, 16> forms = {{{always},
                                           {E},
                                           {A},
                                           {AE},
                                           {A, true},
                                           {AE, true},
                                           {NE},
                                           {NP},
                                           {P},
                                           {E},
                                           {B, true},
                                           {BE, true},
                                           {B},
                                           {BE},
                                           {NE},
                                           {always}}};
  const Form form = forms.at(node.payload);
  const Value left = node.operand(form.swapped ? 1 : 0);
  const Value right = node.operand(form.swapped ? 0 : 1);
  const Opcode opcode = left.bits() == 32 ? UCOMISSrr : UCOMISDrr;
  if (isExtended(left.type()))
    emit(FP_COMPARE, {in(left), in(right)});
  else if (node.uses == 1)
    withSource(opcode, right, left.bits(), {in(left)});
  else
    emit(opcode, {in(left), in(right)});
  return form.holds;
}

Operand Selection::conditionByte(Condition holds) {
  const Register rest = selector_.temporary(Gpr);
  const Register result = selector_.temporary(Gpr);
  emit(generic::Undefined, {def(rest)});
  emit(SETr, {def(result), use(rest)}).condition = holds;
  return use(result);
}

Condition Selection::setFlags(Value test) {
  if (test.is(Op::Compare)) {
    const Condition overflows = compareOverflow(test);
    return overflows != always ? overflows : compare(test);
  }
  if (test.is(Op::CompareWords))
    return compareWords(*test.node());
  if (test.is(Op::FloatCompare)) {
    const Condition holds = compareFloats(*test.node());
    if (!needsParity(test))
      return holds;
    const Operand equal = conditionByte(E);
    emit(TEST8rr, {equal, conditionByte(NP)});
    return nj::opposite(holds);
  }
  if (test.is(Op::And) && !selector_.isWanted(test))
    return testBits(test, test->uses == 1);
  if (selector_.canFold(test))
    emit(CMP8mi, {address(test[1]), immediate(0)});
  else
    emit(TEST32rr, {in(test), in(test)});
  return NE;
}

Condition Selection::condition(Value test) {
  const bool inverted = test.is(Op::Xor) && test[1].isConstant(1);
  if (inverted)
    test = test[0];
  Condition holds = selector_.joinFlags(test);
  if (holds == always) {
    holds = setFlags(test);
    selector_.noteFlags(test, holds);
  }
  return inverted ? nj::opposite(holds) : holds;
}

void Selection::boolean(const dag::Node& node) {
  const Value test(&node);
  if (test.is(Op::Compare) && test->relation() == Relation::Slt && test[1].isConstant(0) &&
      !signedOverflowOf(test[0])) {
    const unsigned bits = test[0].bits();
    emit(ofWidth(SHR32ri, bits), {out(node), in(test[0]), immediate(bits - 1)});
    return;
  }
  const Condition holds = condition(test);
  const Operand zero = compute(MOV32ri, {immediate(0)});
  emit(SETr, {out(node), zero}).condition = holds;
}

/// x + (a < b) and its like, with the carry as it is.
bool Selection::addCarry(const dag::Node& node) {
  for (const unsigned side : {1U, 0U}) {
    Value test = node.operand(side);
    if (test.is(Op::ZeroExtend) && isPrivate(test))
      test = test[0];
    if (!test.is(Op::Compare) || !isPrivate(test) || (side == 0 && node.op == Op::Sub))
      continue;
    const Relation relation = test->relation();
    const bool swapped = relation == Relation::Ugt || relation == Relation::Ule;
    if (isEquality(relation) || isSigned(relation) || (swapped && test[1].isConstant()))
      continue;
    const Value left = test[swapped ? 1 : 0];
    const Value right = test[swapped ? 0 : 1];
    if (const auto number = asImmediate(right, left.bits()))
      emit(ofWidth(CMP32ri, left.bits()), {in(left), *number});
    else
      withSource(ofWidth(CMP32rr, left.bits()), right, left.bits(), {in(left)});
    // Without a carry the test is 1 - carry.
    const bool isCarry = relation == Relation::Ult || relation == Relation::Ugt;
    const Value other = node.operand(1 - side);
    const unsigned bits = node.type().bits();
    if (isCarry && node.op == Op::Sub && other.isConstant(0))
      emit(ofWidth(BORROW32, bits), {out(node)});
    else
      emit(ofWidth(isCarry == (node.op == Op::Add) ? ADC32ri : SBB32ri, bits),
           {out(node), in(other), immediate(isCarry ? 0 : -1)});
    return true;
  }
  return false;
}

void Selection::choose(const dag::Node& node) {
  const unsigned bits = node.type().bits();
  const Condition holds = condition(node.operand(0));
  const auto suitsSource = [&](Value arm) { return arm.isConstant() || folds(arm, bits); };
  const bool swapped = suitsSource(node.operand(2)) && !suitsSource(node.operand(1));
  withSource(ofWidth(CMOV32rr, bits), node.operand(swapped ? 2 : 1), bits,
             {out(node), in(node.operand(swapped ? 1 : 2))})
      .condition = swapped ? nj::opposite(holds) : holds;
}

void Selection::branch(const dag::Node& node) {
  Operand ifTrue = blockOperand(static_cast<std::uint32_t>(node.payload));
  Operand ifFalse = blockOperand(node.payload >> 32);
  const Value test = node.operand(1);
  if (needsParity(test)) {
    if (compareFloats(*test.node()) == E)
      std::swap(ifTrue, ifFalse);
    emit(JMP, {ifTrue}).condition = NE;
    emit(JMP, {ifTrue}).condition = P;
  } else {
    const Condition holds = condition(test);
    emit(JMP, {ifTrue}).condition = holds;
  }
  emit(JMP, {ifFalse});
}

void Selection::jumpTable(const dag::Node& node) {
  const Operand table = jumpTableOperand(static_cast<std::uint32_t>(node.payload));
  const Operand index = in(node.operand(1));
  if (!selector_.isPositionIndependent()) {
    emit(JMPm, {absent(), index, immediate(8), table});
    return;
  }
  const Operand start = compute(LEA64, {ripRelative(table)});
  const Operand distance = compute(MOVSX64rm32, {start, index, immediate(4), immediate(0)});
  emit(JMPr, {compute(ADD64rr, {distance, start}), table});
}

} // namespace nj::x86
