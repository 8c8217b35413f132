// Shifts and rotates.

#include "compiler/dag/combine.h"
#include "compiler/dag/known_bits.h"

#include <algorithm>

namespace nj::dag {
namespace {

bool isPlainShift(Value value, Op op) {
  return value.isWithConstant(op) && value[1].constant() < value.bits();
}

Value combineRotate(Dag& dag, Value value, Value amount) {
  const unsigned bits = value.bits();
  if (!amount.isConstant()) {
    const Value bare = std::has_single_bit(bits) ? withoutUnseenWork(amount, bits - 1) : amount;
    return bare != amount ? dag.binary(Op::RotateRight, value, bare) : Value();
  }
  const std::uint64_t by = amount.constant() % bits;
  if (by == 0)
    return value;
  if (value.isWithConstant(Op::RotateRight))
    return dag.binary(Op::RotateRight, value[0], (by + value[1].constant() % bits) % bits);
  if (bits == 16 && by == 8 && dag.allows(Op::ByteSwap, value.type()))
    return dag.unary(Op::ByteSwap, value.type(), value);
  return by != amount.constant() ? dag.binary(Op::RotateRight, value, by) : Value();
}

Value combineFarShift(Dag& dag, Op op, Value value, Value amount) {
  const Op near = nearForm(op);
  if (amount.possible() < value.bits())
    return dag.binary(near, value, amount);
  if ((amount.known().one & 255) < value.bits())
    return {};
  return near == Op::AShr ? dag.binary(near, value, value.bits() - 1)
                          : dag.constant(value.type(), 0);
}

Value shiftOfShift(Dag& dag, Op op, Value value, unsigned by) {
  const unsigned bits = value.bits();
  if (isPlainShift(value, op)) {
    const std::uint64_t total = by + value[1].constant();
    if (total >= bits && op != Op::AShr)
      return dag.constant(value.type(), 0);
    return dag.binary(op, value[0], std::min<std::uint64_t>(total, bits - 1));
  }
  if (op == Op::LShr && by == bits - 1 && value.is(Op::AShr))
    return dag.binary(Op::LShr, value[0], by);
  if (op != Op::Shl && value.is(Op::Shl) && value[1].isConstant(by)) {
    if (op == Op::LShr)
      return dag.binary(Op::And, value[0], lowBits(bits - by));
    return dag.unary(Op::SignExtendLow, value.type(), value[0], bits - by);
  }
  if (op == Op::Shl && (value.is(Op::LShr) || value.is(Op::AShr)) && value[1].isConstant(by) &&
      (value[0].possible() & lowBits(by)) == 0)
    return value[0];
  return {};
}

} // namespace

Value combineShift(Dag& dag, Op op, Value value, Value amount) {
  if (op == Op::RotateRight)
    return combineRotate(dag, value, amount);
  if (op != nearForm(op))
    return combineFarShift(dag, op, value, amount);
  const unsigned bits = value.bits();
  if (op == Op::AShr && value.known().signBits == bits)
    return value;
  if (op == Op::AShr && isNonNegative(value))
    return dag.binary(Op::LShr, value, amount);
  if (!amount.isConstant())
    return {};
  if (amount.constant() >= bits)
    return dag.constant(value.type(), 0);
  const auto by = static_cast<unsigned>(amount.constant());
  if (by == 0)
    return value;
  if (const Value merged = shiftOfShift(dag, op, value, by))
    return merged;

  const std::uint64_t seen = op == Op::Shl ? lowBits(bits - by) : lowBits(bits) & ~lowBits(by);
  if (const Value bare = withoutUnseenWork(value, seen); bare != value)
    return dag.binary(op, bare, amount);
  // Through a mask, to meet a shift of its own kind.
  if (op == Op::LShr && value.isWithConstant(Op::And) && isPlainShift(value[0], op))
    return dag.binary(Op::And, dag.binary(op, value[0], amount), dag.binary(op, value[1], amount));
  return {};
}

} // namespace nj::dag
