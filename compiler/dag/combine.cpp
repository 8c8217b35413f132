// Which rules see a node, and those for arithmetic, casts, selects and floats.

#include "compiler/dag/combine.h"

#include "compiler/dag/known_bits.h"

namespace nj::dag {
namespace {

bool isNegation(Value value) {
  return value.is(Op::Sub) && value[0].isConstant(0);
}

Value combineAdd(Dag& dag, Value left, Value right) {
  if (right.isConstant(0))
    return left;
  if (right.isConstant() && left.isWithConstant(Op::Add))
    return dag.binary(Op::Add, left[0], left[1].constant() + right.constant());
  if (right.isConstant() && left.is(Op::Sub) && left[0].isConstant())
    return dag.binary(Op::Sub, dag.constant(left.type(), left[0].constant() + right.constant()),
                      left[1]);
  if (isNegation(right))
    return dag.binary(Op::Sub, left, right[1]);
  if (isNegation(left))
    return dag.binary(Op::Sub, right, left[1]);
  return {};
}

Value combineSub(Dag& dag, Value left, Value right) {
  if (right.isConstant())
    return dag.binary(Op::Add, left, -right.constant());
  if (left == right)
    return dag.constant(left.type(), 0);
  if (isNegation(right))
    return dag.binary(Op::Add, left, right[1]);
  if (left.is(Op::Add) && (left[0] == right || left[1] == right))
    return left[0] == right ? left[1] : left[0];
  return {};
}

Value combineMul(Dag& dag, Value left, Value right) {
  if (!right.isConstant())
    return {};
  const std::uint64_t negated = -right.constant() & lowBits(left.bits());
  if (std::has_single_bit(right.constant()))
    return dag.binary(Op::Shl, left, std::countr_zero(right.constant()));
  if (std::has_single_bit(negated))
    return dag.negate(dag.binary(Op::Shl, left, std::countr_zero(negated)));
  if (left.isWithConstant(Op::Mul))
    return dag.binary(Op::Mul, left[0], left[1].constant() * right.constant());
  return {};
}

Value combineCast(Dag& dag, Op op, Type type, Value value) {
  if (op == Op::Truncate) {
    if (value.is(Op::ZeroExtend) || value.is(Op::SignExtend) || value.is(Op::Truncate))
      return dag.resize(value[0], type, value.is(Op::SignExtend));
    const Value bare = value.bits() <= 64 ? withoutUnseenWork(value, lowBits(type.bits())) : value;
    return bare != value ? dag.resize(bare, type) : Value();
  }
  if (value.is(op) || value.is(Op::ZeroExtend))
    return dag.unary(value->op, type, value[0]);
  if (op == Op::SignExtend && isNonNegative(value))
    return dag.unary(Op::ZeroExtend, type, value);
  if (value.is(Op::Truncate) && value[0].type() == type && type.isSmallInteger())
    return op == Op::ZeroExtend ? dag.binary(Op::And, value[0], lowBits(value.bits()))
                                : dag.unary(Op::SignExtendLow, type, value[0], value.bits());
  // An extension of still fewer bits needs no narrow value in between.
  const bool extendsLow =
      op == Op::ZeroExtend ? value.isWithConstant(Op::And) : value.is(Op::SignExtendLow);
  if (dag.isLegal() && extendsLow && value[0].is(Op::Truncate))
    return op == Op::ZeroExtend ? dag.binary(Op::And, value[0][0], value[1].constant())
                                : dag.unary(Op::SignExtendLow, type, value[0][0], value->payload);
  return {};
}

Value combineSignExtendLow(Dag& dag, Value value, unsigned from) {
  if (value.known().signBits > value.bits() - from)
    return value;
  if (value.isWithConstant(Op::LShr) && value[1].constant() == value.bits() - from)
    return dag.binary(Op::AShr, value[0], value[1]);
  const Value bare = withoutUnseenWork(value, lowBits(from));
  return bare != value ? dag.unary(Op::SignExtendLow, value.type(), bare, from) : Value();
}

Value combineSelect(Dag& dag, Value condition, Value ifTrue, Value ifFalse) {
  if (condition.isConstant() || ifTrue == ifFalse)
    return condition.isConstant(0) ? ifFalse : ifTrue;
  if (condition.is(Op::Xor) && condition[1].isConstant(1))
    return dag.select(condition[0], ifFalse, ifTrue);
  const Type type = ifTrue.type();
  if (ifTrue.isConstant(1) && ifFalse.isConstant(0))
    return dag.resize(condition, type);
  if (type == condition.type() && (ifTrue.possible() | ifFalse.possible()) == 1 && !dag.isLegal()) {
    if (ifFalse.isConstant(0))
      return dag.binary(Op::And, condition, ifTrue);
    if (ifTrue.isConstant(1))
      return dag.binary(Op::Or, condition, ifFalse);
  }
  return {};
}

Value combineFloat(Dag& dag, Op op, Type type, Operands operands) {
  const Value first = operands[0];
  switch (op) {
  case Op::FNeg:
    return first.is(Op::FNeg) ? first[0] : Value();
  case Op::FAdd:
    if (first.is(Op::FNeg))
      return dag.binary(Op::FSub, operands[1], first[0]);
    return operands[1].is(Op::FNeg) ? dag.binary(Op::FSub, first, operands[1][0]) : Value();
  case Op::FSub:
    return operands[1].is(Op::FNeg) ? dag.binary(Op::FAdd, first, operands[1][0]) : Value();
  case Op::Bitcast:
    if (first.isConstant() && type.bits() <= 64)
      return dag.leaf(Op::FloatConstant, type, first.constant());
    if (first.is(Op::FloatConstant))
      return dag.constant(type, first->payload);
    return first.is(Op::Bitcast) ? first[0] : Value();
  default:
    return {};
  }
}

bool commutes(Op op) {
  return op == Op::Add || op == Op::Mul || op == Op::And || op == Op::Or || op == Op::Xor;
}

} // namespace

Value withoutUnseenWork(Value value, std::uint64_t seen) {
  for (;;) {
    const bool unseen = (value.isWithConstant(Op::And) && (~value[1].constant() & seen) == 0) ||
                        ((value.isWithConstant(Op::Or) || value.isWithConstant(Op::Xor)) &&
                         (value[1].constant() & seen) == 0) ||
                        (value.is(Op::SignExtendLow) && (seen & ~lowBits(value->payload)) == 0);
    if (!unseen)
      return value;
    value = value[0];
  }
}

Value sourceOfLowBits(Value value, unsigned count) {
  for (;; value = value[0]) {
    value = withoutUnseenWork(value, lowBits(count));
    const bool resizes =
        value.is(Op::Truncate) || value.is(Op::ZeroExtend) || value.is(Op::SignExtend);
    if (!resizes || value[0].bits() < count)
      return value;
  }
}

Value combine(Dag& dag, Op op, Type type, Operands operands, std::uint64_t payload) {
  const Value first = operands[0];
  if (type.isVector() || first.type().isVector())
    return {};
  if (op == Op::Select)
    return combineSelect(dag, first, operands[1], operands[2]);
  if (type.isFloat() || first.type().isFloat())
    return combineFloat(dag, op, type, operands);
  if (op == Op::ZeroExtend || op == Op::SignExtend || op == Op::Truncate)
    return combineCast(dag, op, type, first);
  if (!first.type().isSmallInteger())
    return {};
  if (commutes(op) && first.isConstant() && !operands[1].isConstant())
    return dag.binary(op, operands[1], first);
  if (isShift(op) || op == Op::RotateRight)
    return combineShift(dag, op, first, operands[1]);

  switch (op) {
  case Op::Add:
    return combineAdd(dag, first, operands[1]);
  case Op::Sub:
    return combineSub(dag, first, operands[1]);
  case Op::Mul:
    return combineMul(dag, first, operands[1]);
  case Op::UDiv:
  case Op::SDiv:
  case Op::URem:
  case Op::SRem:
    return combineDivision(dag, op, first, operands[1]);
  case Op::And:
  case Op::Or:
  case Op::Xor:
    return combineLogic(dag, op, first, operands[1]);
  case Op::Compare:
    return combineCompare(dag, static_cast<Relation>(payload), first, operands[1]);
  case Op::SignExtendLow:
    return combineSignExtendLow(dag, first, payload);
  case Op::ByteSwap:
  case Op::BitReverse:
    return first.is(op) ? first[0] : Value();
  default:
    return {};
  }
}

} // namespace nj::dag
