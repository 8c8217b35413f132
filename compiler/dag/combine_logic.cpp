// And, Or and Xor, with the rotates and byte swaps that are written with them.

#include "compiler/dag/combine.h"

namespace nj::dag {
namespace {

Value withConstant(Dag& dag, Op op, Value value, std::uint64_t constant) {
  const KnownBits known = value.known();
  const std::uint64_t all = lowBits(value.bits());
  const std::uint64_t changed = op == Op::And  ? ~constant & value.possible()
                                : op == Op::Or ? constant & ~known.one
                                               : constant;
  if (changed == 0)
    return value;
  if (value.isWithConstant(op))
    return dag.binary(op, value[0], dag.binary(op, value[1], constant));
  if (op == Op::Xor) {
    if (constant == 1 && value.is(Op::Compare))
      return dag.compare(opposite(value->relation()), value[0], value[1]);
    if (constant == 1 && value.is(Op::FloatCompare))
      return dag.floatCompare(value->payload ^ outcome::Any, value[0], value[1]);
    return {};
  }
  const std::uint64_t seen = op == Op::And ? constant : ~constant & all;
  if (const Value bare = withoutUnseenWork(value, seen); bare != value)
    return dag.binary(op, bare, constant);
  if (op != Op::And)
    return {};
  if (value.is(Op::Or) || value.is(Op::Xor))
    for (const unsigned side : {0U, 1U})
      if ((value[side].possible() & seen) == 0)
        return dag.binary(Op::And, value[1 - side], constant);
  // The copies of the sign are masked away.
  if (value.isWithConstant(Op::AShr) && value[1].constant() < value.bits() &&
      constant == all >> value[1].constant())
    return dag.binary(Op::LShr, value[0], value[1]);
  return {};
}

/// op(f(a), f(b)) as f(op(a, b)).
Value throughBothSides(Dag& dag, Op op, Value left, Value right) {
  if (left->op != right->op)
    return {};
  switch (left->op) {
  case Op::ZeroExtend:
  case Op::SignExtend:
    if (left[0].type() != right[0].type())
      return {};
    return dag.unary(left->op, left.type(), dag.binary(op, left[0], right[0]));
  case Op::ByteSwap:
    return dag.unary(Op::ByteSwap, left.type(), dag.binary(op, left[0], right[0]));
  case Op::And:
    if (left[0] == right[0] && left[1].isConstant() && right[1].isConstant())
      return dag.binary(Op::And, left[0], dag.binary(op, left[1], right[1]));
    return {};
  case Op::Shl:
  case Op::LShr:
  case Op::AShr:
    // After legalizing, a shift by a constant may be free as part of its user.
    if (left[1] != right[1] || dag.isLegal())
      return {};
    return dag.binary(left->op, dag.binary(op, left[0], right[0]), left[1]);
  default:
    return {};
  }
}

Value asRotate(Dag& dag, Value up, Value down) {
  if (!up.isWithConstant(Op::Shl) || !down.isWithConstant(Op::LShr) ||
      up[1].constant() >= up.bits() || up[1].constant() != up.bits() - down[1].constant())
    return {};
  const Type type = up.type();
  if (up[0] == down[0] && dag.allows(Op::RotateRight, type))
    return dag.binary(Op::RotateRight, down[0], down[1]);
  if (dag.isLegal() && dag.allows(Op::FunnelLeft, type))
    return dag.pure(Op::FunnelLeft, {&type, 1}, std::array{up[0], down[0], up[1]});
  return {};
}

/// Whether byte `index` of `value` is zero or byte `wanted` of `source`; `found` says which. The
/// first value that is not a rearrangement of bytes becomes the source.
bool traceByte(Value value, int index, int wanted, Value& source, bool& found, int depth) {
  constexpr int deepest = 6;
  if (index < 0 || index >= static_cast<int>(value.bits() / 8) ||
      (value.possible() >> (8 * index) & 255) == 0)
    return true;
  const auto follow = [&](Value inner, int innerIndex) {
    return traceByte(inner, innerIndex, wanted, source, found, depth + 1);
  };
  if (value != source && depth < deepest) {
    if (value.is(Op::Or))
      return follow(value[0], index) && follow(value[1], index);
    if (value.isWithConstant(Op::And) && (value[1].constant() >> (8 * index) & 255) == 255)
      return follow(value[0], index);
    if ((value.isWithConstant(Op::Shl) || value.isWithConstant(Op::LShr)) &&
        value[1].constant() % 8 == 0 && value[1].constant() < value.bits()) {
      const auto bytes = static_cast<int>(value[1].constant() / 8);
      return follow(value[0], value.is(Op::Shl) ? index - bytes : index + bytes);
    }
  }
  if (!source)
    source = value;
  found = true;
  return value == source && index == wanted;
}

Value asByteSwap(Dag& dag, Value left, Value right) {
  const auto bytes = static_cast<int>(left.bits() / 8);
  if (left.bits() % 16 != 0 || (left.possible() & right.possible()) != 0 ||
      !dag.allows(Op::ByteSwap, left.type()))
    return {};
  Value source;
  for (int index = 0; index < bytes; ++index) {
    bool found = false;
    if (!traceByte(left, index, bytes - 1 - index, source, found, 0) ||
        !traceByte(right, index, bytes - 1 - index, source, found, 0) || !found)
      return {};
  }
  return dag.unary(Op::ByteSwap, left.type(), source);
}

} // namespace

Value combineLogic(Dag& dag, Op op, Value left, Value right) {
  if (right.isConstant())
    return withConstant(dag, op, left, right.constant());
  if (left == right)
    return op == Op::Xor ? dag.constant(left.type(), 0) : left;
  if (left.isInversion() && right.isInversion()) {
    if (op == Op::Xor)
      return dag.binary(Op::Xor, left[0], right[0]);
    return dag.invert(dag.binary(op == Op::And ? Op::Or : Op::And, left[0], right[0]));
  }
  if (const Value simpler = throughBothSides(dag, op, left, right))
    return simpler;
  if (op != Op::Xor)
    if (const Value merged = mergeCompares(dag, op, left, right))
      return merged;
  if (op != Op::Or)
    return {};
  if (const Value swapped = asByteSwap(dag, left, right))
    return swapped;
  const Value rotated = asRotate(dag, left, right);
  return rotated ? rotated : asRotate(dag, right, left);
}

} // namespace nj::dag
