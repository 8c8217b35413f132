// Comparisons, and the branches and conditional moves that test them.
#include "compiler/target/mips/selection.h"

namespace nj::mips {

using dag::Op;
using dag::Relation;

std::optional<Operand> Selection::variableBit(Value value, Register result) {
  for (unsigned side = 0; side < 2 && value.is(Op::And) && isFoldable(value); ++side) {
    const Value bit = value[side];
    if (!bit.is(Op::Shl) || !bit[0].isConstant(1) || !isFoldable(bit))
      continue;
    const Operand lowered = compute(isWide(value) ? DSRLV : SRLV,
                                    {in(value[1 - side]), shiftAmount(bit[1], value.bits())});
    if (result == noRegister)
      result = selector_.temporary(General);
    emit(ANDI, {def(result), lowered, immediate(1)});
    return use(result);
  }
  return std::nullopt;
}

/// A register that is zero exactly if the value is.
Operand Selection::nonZero(Value value) {
  value = bare(value);
  if (const auto bit = variableBit(value))
    return *bit;
  if (!value.isWithConstant(Op::And) || value[1].constant() <= 0xFFFF || !isFoldable(value))
    return in(value);
  const auto field = BitField::of(value[1].constant());
  if (!field)
    return in(value);
  const Register reg = selector_.temporary(General);
  extract(reg, lowOf(value[0]), *field);
  return use(reg);
}

/// A register that is zero exactly if the two are equal.
Operand Selection::difference(Value left, Value right) {
  if (right.isConstant(0))
    return nonZero(left);
  if (right.isConstant() && right.constant() <= 0xFFFF)
    return compute(XORI, {in(left), immediate(number(right))});
  if (right.isConstant() && number(right) < 0 && number(right) > -0x8000)
    return compute(DADDIU, {in(left), immediate(-number(right))});
  return compute(XOR, {in(left), in(right)});
}

/// Gives 0 or 1, and in `result` if no inversion is needed. The one comparison is "less".
Selection::Test Selection::order(Relation relation, Value left, Value right, Register result) {
  using enum Relation;
  const bool isSigned = dag::isSigned(relation);
  const bool asksLess = relation == Ult || relation == Slt || relation == Ule || relation == Sle;
  const bool splitsAbove = relation == Ule || relation == Sle || relation == Ugt || relation == Sgt;
  const auto less = [&](Opcode opcode, Operand first, Operand second, bool inverted) {
    if (inverted || result == noRegister)
      return Test{compute(opcode, {first, second}), inverted};
    emit(opcode, {def(result), first, second});
    return Test{use(result)};
  };
  if (right.isConstant()) {
    const std::int64_t value = number(right);
    // To load the constant costs no more than to invert the answer, and may leave a loop.
    const bool ratherLoads = result != noRegister && splitsAbove && !asksLess;
    if (fitsSigned16(value) && !ratherLoads &&
        (!splitsAbove || (value != 0x7FFF && (isSigned || value != -1))))
      return less(isSigned ? SLTI : SLTIU, in(left), immediate(value + (splitsAbove ? 1 : 0)),
                  !asksLess);
  }
  if (splitsAbove)
    std::swap(left, right);
  return less(isSigned ? SLT : SLTU, in(left), in(right), asksLess == splitsAbove);
}

Selection::Test Selection::test(Value condition) {
  if (condition.is(Op::Xor) && condition[1].isConstant(1) && !selector_.isWanted(condition))
    return {in(condition[0]), true};
  if (!condition.is(Op::Compare))
    return {in(condition)};
  const Relation relation = condition->relation();
  if (selector_.isWanted(condition) && !(isEquality(relation) && condition[1].isConstant(0)))
    return {in(condition)};
  if (isEquality(relation))
    return {difference(condition[0], condition[1]), relation == Relation::Eq};
  return order(relation, condition[0], condition[1]);
}

/// An instruction tests for any of less, equal and unordered; the others are the opposites.
Condition Selection::compareFloats(Value compare) {
  using namespace dag::outcome;
  const bool inverted = (compare->payload & Greater) != 0;
  const std::uint64_t outcomes = inverted ? ~compare->payload : compare->payload;
  const unsigned bits = ((outcomes & Unordered) != 0 ? 1 : 0) | ((outcomes & Equal) != 0 ? 2 : 0) |
                        ((outcomes & Less) != 0 ? 4 : 0);
  emit(sized(C_F_S + bits, compare[0].type()), {in(compare[0]), in(compare[1]), immediate(0)});
  return inverted ? FloatFalse : FloatTrue;
}

void Selection::boolean(Value compare) {
  const Register result = out(compare);
  if (compare.is(Op::FloatCompare)) {
    const Operand one = constant(1);
    emit(compareFloats(compare) == FloatTrue ? MOVF : MOVT,
         {def(result), use(ZERO), immediate(0), one});
  } else if (compare->relation() == Relation::Eq) {
    emit(SLTIU, {def(result), difference(compare[0], compare[1]), immediate(1)});
  } else if (compare->relation() == Relation::Ne) {
    if (!compare[1].isConstant(0) || !variableBit(compare[0], result))
      emit(SLTU, {def(result), use(ZERO), difference(compare[0], compare[1])});
  } else if (const Test less = order(compare->relation(), compare[0], compare[1], result);
             less.holdsIfZero) {
    emit(XORI, {def(result), less.reg, immediate(1)});
  }
}

/// Between two constants that are 1 apart, or zero and a power of two, arithmetic is shorter.
bool Selection::chooseConstants(Value value) {
  if (!value[1].isConstant() || !value[2].isConstant() || value[0].is(Op::FloatCompare) ||
      !fitsSigned16(number(value[2])))
    return false;
  const std::int64_t otherwise = number(value[2]);
  const std::int64_t chosen = number(value[1]);
  if (chosen == otherwise + 1)
    emit(DADDIU, {def(out(value)), in(value[0]), immediate(otherwise)});
  else if (chosen == otherwise - 1)
    emit(DSUBU, {def(out(value)), in(value[2]), in(value[0])});
  else if (otherwise == 0 && std::has_single_bit(value[1].constant()))
    shiftBy(SLL, isWide(value), out(value), in(value[0]), std::countr_zero(value[1].constant()));
  else
    return false;
  return true;
}

void Selection::choose(Value value) {
  if (chooseConstants(value))
    return;
  // The result takes the register of one side, which had better not be needed afterwards.
  const auto dies = [&](Value side) { return isFoldable(side) && !side.is(Op::ReadRegister); };
  const bool keepsTrue =
      value[2].isConstant(0) || (!value[1].isConstant(0) && dies(value[1]) && !dies(value[2]));
  const Operand moved = in(value[keepsTrue ? 2 : 1]);
  const Operand kept = tied(value[keepsTrue ? 1 : 2]);
  const bool isFloat = value.type().isFloat();
  if (value[0].is(Op::FloatCompare)) {
    const bool onTrue = (compareFloats(value[0]) == FloatTrue) != keepsTrue;
    emit(isFloat ? sized(onTrue ? MOVT_S : MOVF_S, value.type()) : Opcode{onTrue ? MOVT : MOVF},
         {def(out(value)), moved, immediate(0), kept});
  } else {
    const Test condition = test(value[0]);
    const bool onZero = condition.holdsIfZero != keepsTrue;
    emit(isFloat ? sized(onZero ? MOVZ_S : MOVN_S, value.type()) : Opcode{onZero ? MOVZ : MOVN},
         {def(out(value)), moved, condition.reg, kept});
  }
}

void Selection::branch(const dag::Node& node) {
  using enum Relation;
  const Value condition = node.operand(1);
  const Operand taken = blockOperand(static_cast<std::uint32_t>(node.payload));
  const auto bySign = [&](Condition sign) {
    emit(BSIGN, {taken, in(condition[0])}).condition = sign;
  };
  const bool withConstant = condition.isWithConstant(Op::Compare);
  const Relation relation = condition->relation();
  if (condition.is(Op::FloatCompare)) {
    const Condition holds = compareFloats(condition);
    emit(BFLOAT, {taken}).condition = holds;
  } else if (condition.is(Op::Compare) && isEquality(relation) && !condition[1].isConstant(0)) {
    emit(BCOMPARE, {taken, in(condition[0]), in(condition[1])}).condition =
        relation == Eq ? EQ : NE;
  } else if (withConstant && isSigned(relation) && condition[1].isConstant(0)) {
    bySign(relation == Slt ? LTZ : relation == Sge ? GEZ : relation == Sle ? LEZ : GTZ);
  } else if (withConstant && (relation == Slt || relation == Sge) && condition[1].isConstant(1)) {
    bySign(relation == Slt ? LEZ : GTZ);
  } else {
    const Test found = test(condition);
    emit(BCOMPARE, {taken, found.reg, use(ZERO)}).condition = found.holdsIfZero ? EQ : NE;
  }
  emit(B, {blockOperand(node.payload >> 32)});
}

} // namespace nj::mips
