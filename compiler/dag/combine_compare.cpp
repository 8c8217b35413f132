// Comparisons, alone and in pairs.

#include "compiler/dag/combine.h"
#include "compiler/dag/evaluate.h"

#include <algorithm>

namespace nj::dag {
namespace {

/// Signed order is unsigned order with the top bit flipped.
std::uint64_t orderBias(Relation relation, unsigned bits) {
  return isSigned(relation) ? std::uint64_t{1} << (bits - 1) : 0;
}

struct Range {
  std::uint64_t least;
  std::uint64_t most;
};

Range rangeOf(Value value, std::uint64_t bias) {
  const KnownBits known = value.known();
  const std::uint64_t open = value.possible() & ~known.one;
  const std::uint64_t least = (known.one ^ bias) & ~open;
  return {least, least | open};
}

std::optional<bool> decide(Relation relation, Value left, Value right) {
  const unsigned bits = left.bits();
  if (left == right)
    return holds(relation, 0, 0, bits);
  if (isEquality(relation)) {
    const bool differ =
        ((left.known().one & right.known().zero) | (left.known().zero & right.known().one)) != 0;
    return differ ? std::optional(relation == Relation::Ne) : std::nullopt;
  }
  const std::uint64_t bias = orderBias(relation, bits);
  const Range a = rangeOf(left, bias);
  const Range b = rangeOf(right, bias);
  const bool oneExtreme = holds(relation, a.least ^ bias, b.most ^ bias, bits);
  return oneExtreme == holds(relation, a.most ^ bias, b.least ^ bias, bits)
             ? std::optional(oneExtreme)
             : std::nullopt;
}

Value withZero(Dag& dag, Relation relation, Value value) {
  if (value.is(Op::Sub) || value.is(Op::Xor))
    return dag.compare(relation, value[0], value[1]);
  if (value.possible() == 1 && (value.type() == dag.booleanType))
    return relation == Relation::Ne ? value : dag.binary(Op::Xor, value, 1);
  if (value.is(Op::ZeroExtend) || value.is(Op::SignExtend))
    return dag.compare(relation, value[0], 0);
  // Moving the mask costs nothing, and moving the value does.
  if (value.isWithConstant(Op::And) && value[0].isWithConstant(Op::LShr) &&
      value[0][1].constant() < value.bits())
    return dag.compare(
        relation, dag.binary(Op::And, value[0][0], value[1].constant() << value[0][1].constant()),
        0);
  return {};
}

/// Whether no bit is set, one, or more, without counting them.
Value withPopCount(Dag& dag, Relation relation, Value value, std::uint64_t count) {
  using enum Relation;
  if (isEquality(relation) && count == 0)
    return dag.compare(relation, value, 0);
  const Value below = dag.binary(Op::Add, value, ~0ULL);
  if (isEquality(relation) && count == 1)
    return dag.compare(relation == Eq ? Ugt : Ule, dag.binary(Op::Xor, value, below), below);
  if ((relation == Ult && count == 2) || (relation == Ugt && count == 1))
    return dag.compare(relation == Ult ? Eq : Ne, dag.binary(Op::And, value, below), 0);
  return {};
}

Value withConstant(Dag& dag, Relation relation, Value value, Value constant) {
  using enum Relation;
  if (value.is(Op::PopCount))
    if (const Value simpler = withPopCount(dag, relation, value[0], constant.constant()))
      return simpler;
  // Comparisons with zero are the cheapest.
  if ((relation == Sgt || relation == Sle) && constant.isAllOnes())
    return dag.compare(relation == Sgt ? Sge : Slt, value, 0);
  if ((relation == Ult || relation == Uge) && constant.isConstant(1))
    return dag.compare(relation == Ult ? Eq : Ne, value, 0);
  if ((relation == Ule || relation == Ugt) && constant.isConstant(0))
    return dag.compare(relation == Ule ? Eq : Ne, value, 0);
  if (!isEquality(relation))
    return {};
  if (constant.isConstant(0))
    return withZero(dag, relation, value);
  if (std::has_single_bit(constant.constant()) && value.possible() == constant.constant())
    return dag.compare(opposite(relation), value, 0);
  return {};
}

Value mergeFloatCompares(Dag& dag, Op op, Value left, Value right) {
  unsigned other = right->payload;
  const auto isNumber = [](Value value) {
    return value.is(Op::FloatConstant) && value->payload == 0;
  };
  const unsigned nanTest = op == Op::Or ? outcome::Unordered : outcome::Any ^ outcome::Unordered;
  if (left->payload == nanTest && other == nanTest && isNumber(left[1]) && isNumber(right[1]) &&
      left[0].type() == right[0].type())
    return dag.floatCompare(nanTest, left[0], right[0]);
  if (left[0] == right[1] && left[1] == right[0])
    other = (other & (outcome::Equal | outcome::Unordered)) | (other & outcome::Greater) << 1 |
            (other & outcome::Less) >> 1;
  else if (left[0] != right[0] || left[1] != right[1])
    return {};
  const unsigned merged = op == Op::And ? left->payload & other : left->payload | other;
  // The legalizer has split these two, which one condition cannot test.
  if (dag.isLegal() && (merged == (outcome::Less | outcome::Greater) ||
                        merged == (outcome::Equal | outcome::Unordered)))
    return {};
  return dag.floatCompare(merged, left[0], left[1]);
}

/// `value relation constant`, where the relation is that of a conjunction: an Or is handled as the
/// opposite of an And of opposites.
struct Test {
  Relation relation;
  Value value;
  std::uint64_t constant;
};

Value mergeEqualities(Dag& dag, Relation result, const Test& a, const Test& b) {
  const auto maskOf = [](Value value) {
    return value.isWithConstant(Op::And) ? std::pair(value[0], value[1].constant())
                                         : std::pair(value, lowBits(value.bits()));
  };
  const auto [first, firstMask] = maskOf(a.value);
  const auto [second, secondMask] = maskOf(b.value);
  if (first == second && (a.constant & ~firstMask) == 0 && (b.constant & ~secondMask) == 0 &&
      ((a.constant ^ b.constant) & firstMask & secondMask) == 0)
    return dag.compare(result, dag.binary(Op::And, first, firstMask | secondMask),
                       a.constant | b.constant);
  if (a.constant == 0 && b.constant == 0)
    return dag.compare(result, dag.binary(Op::Or, a.value, b.value), 0);
  return {};
}

/// Nothing for a test that never holds.
std::optional<Range> allowedBy(const Test& test, std::uint64_t bias) {
  using enum Relation;
  const std::uint64_t top = lowBits(test.value.bits());
  const std::uint64_t bound = test.constant ^ bias;
  if (test.relation == Ult || test.relation == Slt)
    return bound == 0 ? std::nullopt : std::optional(Range{0, bound - 1});
  if (test.relation == Ugt || test.relation == Sgt)
    return bound == top ? std::nullopt : std::optional(Range{bound + 1, top});
  return test.relation == Ule || test.relation == Sle ? Range{0, bound} : Range{bound, top};
}

Value mergeRanges(Dag& dag, bool inverted, const Test& a, const Test& b) {
  const std::uint64_t bias = orderBias(a.relation, a.value.bits());
  const std::optional<Range> first = allowedBy(a, bias);
  const std::optional<Range> second = allowedBy(b, bias);
  if (!first || !second)
    return {};
  const std::uint64_t least = std::max(first->least, second->least);
  const std::uint64_t most = std::min(first->most, second->most);
  if (least > most)
    return dag.constant(dag.booleanType, inverted ? 1 : 0);
  return dag.compare(inverted ? Relation::Ugt : Relation::Ule,
                     dag.binary(Op::Add, a.value, -(least ^ bias)), most - least);
}

} // namespace

Value combineCompare(Dag& dag, Relation relation, Value left, Value right) {
  if (left.isConstant() && !right.isConstant())
    return dag.compare(mirrored(relation), right, left);
  if (const std::optional<bool> answer = decide(relation, left, right))
    return dag.constant(dag.booleanType, *answer ? 1 : 0);
  return right.isConstant() ? withConstant(dag, relation, left, right) : Value();
}

Value mergeCompares(Dag& dag, Op op, Value left, Value right) {
  if (left.is(Op::FloatCompare) && right.is(Op::FloatCompare))
    return mergeFloatCompares(dag, op, left, right);
  if (!left.isWithConstant(Op::Compare) || !right.isWithConstant(Op::Compare) ||
      left[0].type() != right[0].type() || !left[0].type().isSmallInteger())
    return {};
  const bool inverted = op == Op::Or;
  const auto testOf = [&](Value compare) {
    return Test{inverted ? opposite(compare->relation()) : compare->relation(), compare[0],
                compare[1].constant()};
  };
  const Test a = testOf(left);
  const Test b = testOf(right);
  if (a.relation == Relation::Eq && b.relation == Relation::Eq)
    return mergeEqualities(dag, inverted ? Relation::Ne : Relation::Eq, a, b);
  if (a.value != b.value)
    return {};
  if (const std::uint64_t bit = a.constant ^ b.constant;
      a.relation == Relation::Ne && b.relation == Relation::Ne && std::has_single_bit(bit))
    return dag.compare(inverted ? Relation::Eq : Relation::Ne, dag.binary(Op::Or, a.value, bit),
                       a.constant | bit);
  if (isEquality(a.relation) || isEquality(b.relation) ||
      isSigned(a.relation) != isSigned(b.relation))
    return {};
  return mergeRanges(dag, inverted, a, b);
}

} // namespace nj::dag
