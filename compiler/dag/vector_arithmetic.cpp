// Lane-wise arithmetic, with what the target lacks written in terms of what it has.

#include "compiler/dag/reciprocal.h"
#include "compiler/dag/vectors.h"

namespace nj::dag {
namespace {

bool isZero(Value vector) {
  return VectorMath::constantSplat(vector) == 0;
}

bool isAllOnes(Value vector) {
  return VectorMath::constantSplat(vector) == lowBits(laneBits(vector.type()));
}

std::uint64_t signBit(Value vector) {
  return std::uint64_t{1} << (laneBits(vector.type()) - 1);
}

/// Of lanes of 64 bits.
bool hasZeroHighHalves(Value vector) {
  if (vector.is(Op::VectorConstant))
    return (vector[0].constant() | vector[1].constant()) >> 32 == 0;
  if (vector.is(Op::And))
    return vector[1].is(Op::VectorConstant) && hasZeroHighHalves(vector[1]);
  if (vector.is(Op::LShrLanes))
    return vector[1].isConstant() && vector[1].constant() >= 32;
  return vector.is(Op::Bitcast) && laneBits(vector[0].type()) == 32 &&
         (vector[0].is(Op::InterleaveLow) || vector[0].is(Op::InterleaveHigh)) &&
         isZero(vector[0][1]);
}

} // namespace

Value VectorMath::logic(Op op, Value a, Value b) {
  if (a.is(Op::VectorConstant))
    std::swap(a, b);
  if (a.is(Op::VectorConstant)) {
    const Value low = dag_.binary(op, a[0], b[0]);
    if (low.isConstant())
      return make(Op::VectorConstant, a.type(), {low, dag_.binary(op, a[1], b[1])});
  }
  if (isZero(b))
    return op == Op::And ? b : a;
  if (isAllOnes(b) && op != Op::Xor)
    return op == Op::And ? a : b;
  if (op == Op::Xor && a.is(Op::Xor) && a[1] == b)
    return a[0];
  return make(op, a, b);
}

Value VectorMath::binary(Op op, Value a, Value b) {
  switch (op) {
  case Op::And:
  case Op::Or:
  case Op::Xor:
    return logic(op, a, b);
  case Op::Mul:
    return multiply(a, b);
  case Op::Add:
  case Op::Sub:
    return isZero(b) ? a : make(op, a, b);
  case Op::FAdd:
  case Op::FSub:
  case Op::FMul:
  case Op::FDiv:
    return make(op, a, b);
  default:
    return {};
  }
}

Value VectorMath::multiply(Value a, Value b) {
  const Type type = a.type();
  if (has(Op::Mul, a))
    return make(Op::Mul, a, b);
  // Next to a power of two.
  if (const std::uint64_t factor = constantSplat(b).value_or(0); factor > 2 && factor < signBit(a))
    for (const Op op : {Op::Add, Op::Sub})
      if (const std::uint64_t power = op == Op::Add ? factor - 1 : factor + 1;
          std::has_single_bit(power))
        return binary(op, shift(Op::Shl, a, std::countr_zero(power)), a);
  const auto halves = [&](Value x, Value y) {
    return make(Op::MulLowHalves, cast(x, integerLanes(64)), cast(y, integerLanes(64)));
  };
  if (laneBits(type) == 64) {
    Value crossed = splat(type, 0);
    for (const auto& [high, other] : {std::pair(a, b), std::pair(b, a)})
      if (!hasZeroHighHalves(high))
        crossed = binary(Op::Add, halves(shift(Op::LShr, high, 32), other), crossed);
    // The product does not see the high halves, so they need not be cleared for it.
    const auto bare = [](Value x) {
      return x.is(Op::And) && constantSplat(x[1]) == lowBits(32) ? x[0] : x;
    };
    return binary(Op::Add, halves(bare(a), bare(b)), shift(Op::Shl, crossed, 32));
  }
  if (laneBits(type) == 32) {
    const auto odd = [&](Value x) { return shuffle(x, x, {1, 1, 3, 3}); };
    const auto lowHalves = [&](Value products) {
      return shuffle(cast(products, type), cast(products, type), {0, 2});
    };
    const Value evens = lowHalves(halves(a, b));
    const Value oddA = odd(a);
    return make(Op::InterleaveLow, evens, lowHalves(halves(oddA, odd(b))));
  }
  const Type wide = integerLanes(2 * laneBits(type));
  const Value x = cast(a, wide);
  const Value y = cast(b, wide);
  const Value evens = binary(Op::And, multiply(x, y), lowBits(laneBits(type)));
  const Value high = shift(Op::LShr, x, laneBits(type));
  const Value odds = multiply(high, binary(Op::And, y, ~lowBits(laneBits(type))));
  return cast(logic(Op::Or, evens, odds), type);
}

Value VectorMath::average(Value a, Value b, bool roundsUp) {
  if (!has(Op::Average, a)) {
    const Value half = shift(Op::LShr, logic(Op::Xor, a, b), 1);
    return binary(roundsUp ? Op::Sub : Op::Add, logic(roundsUp ? Op::Or : Op::And, a, b), half);
  }
  const Value above = make(Op::Average, a, b);
  return roundsUp ? above : binary(Op::Sub, above, binary(Op::And, logic(Op::Xor, a, b), 1));
}

Value VectorMath::multiplyHigh(bool isSigned, Value a, Value b) {
  const Type type = a.type();
  const unsigned size = laneBits(type);
  if (const Op op = isSigned ? Op::MulHighSigned : Op::MulHighUnsigned; has(op, a))
    return make(op, a, b);
  if (isSigned) {
    // A negative operand, taken as unsigned, adds the other one to the high half.
    const Value first = logic(Op::And, signsOf(a), b);
    const Value excess = binary(Op::Add, first, logic(Op::And, signsOf(b), a));
    return binary(Op::Sub, multiplyHigh(false, a, b), excess);
  }
  const Type wide = integerLanes(2 * size);
  const auto products = [&](auto half) {
    const Value x = half(cast(a, wide));
    return multiply(x, half(cast(b, wide)));
  };
  const Value evens = products([&](Value x) { return binary(Op::And, x, lowBits(size)); });
  const Value odds = products([&](Value x) { return shift(Op::LShr, x, size); });
  const Value low = shift(Op::LShr, evens, size);
  return cast(logic(Op::Or, low, binary(Op::And, odds, ~lowBits(size))), type);
}

Value VectorMath::divide(Op op, Value dividend, std::uint64_t divisor) {
  const unsigned size = laneBits(dividend.type());
  const bool isSigned = op == Op::SDiv || op == Op::SRem;
  const bool isPower = std::has_single_bit(divisor);
  if (divisor <= 1 || divisor >= signBit(dividend) || (size == 64 && !isPower))
    return {};
  Value quotient;
  if (const unsigned twos = std::countr_zero(divisor); isPower && !isSigned) {
    quotient = shift(Op::LShr, dividend, twos);
  } else if (isPower) {
    const Value rounding = shift(Op::LShr, signsOf(dividend), size - twos);
    quotient = shift(Op::AShr, binary(Op::Add, dividend, rounding), twos);
  } else {
    const auto [multiplier, by] = reciprocalOf(divisor, size, isSigned ? size - 1 : size);
    Value high = multiplyHigh(isSigned, dividend,
                              splat(dividend.type(), static_cast<std::uint64_t>(multiplier)));
    if (isSigned) {
      if (multiplier >> (size - 1) != 0)
        high = binary(Op::Add, high, dividend);
      high = shift(Op::AShr, high, by);
      quotient = binary(Op::Add, high, shift(Op::LShr, dividend, size - 1));
    } else if (multiplier >> size == 0) {
      quotient = shift(Op::LShr, high, by);
    } else {
      const Value half = shift(Op::LShr, binary(Op::Sub, dividend, high), 1);
      quotient = shift(Op::LShr, binary(Op::Add, high, half), by - 1);
    }
  }
  if (op == Op::UDiv || op == Op::SDiv)
    return quotient;
  return binary(Op::Sub, dividend,
                isPower ? shift(Op::Shl, quotient, std::countr_zero(divisor))
                        : binary(Op::Mul, quotient, divisor));
}

Value VectorMath::shift(Op op, Value vector, Value amount) {
  const Type type = vector.type();
  const unsigned size = laneBits(type);
  if (amount.isConstant(0) || isZero(vector))
    return vector;
  if (amount.isConstant() && amount.constant() < size && vector.is(Op::VectorConstant)) {
    llvm::SmallVector<std::uint64_t, 16> lanes;
    for (unsigned i = 0; i < type.lanes(); ++i) {
      const std::uint64_t bits = constantLane(vector, i).value_or(0);
      lanes.push_back(op == Op::Shl    ? bits << amount.constant()
                      : op == Op::LShr ? bits >> amount.constant()
                                       : signExtend(bits, size) >> amount.constant());
    }
    return constant(type, lanes);
  }
  const Op own = op == Op::Shl ? Op::ShlLanes : op == Op::LShr ? Op::LShrLanes : Op::AShrLanes;
  if (has(own, vector) || (size != 8 && (size != 64 || op != Op::AShr)))
    return make(own, type, {vector, amount});
  if (op != Op::AShr) {
    const Value moved = cast(shift(op, cast(vector, integerLanes(16)), amount), type);
    const Value kept = dag_.binary(op, dag_.constant(amount.type(), 255), amount);
    return logic(Op::And, moved, splat(dag_.resize(kept, type.lane())));
  }
  if (amount.isConstant(size - 1)) {
    if (size == 8)
      return isGreater(splat(type, 0), vector);
    const Value halves = signsOf(cast(vector, integerLanes(32)));
    return cast(shuffle(halves, halves, {1, 1, 3, 3}), type);
  }
  const Value sign = shift(Op::LShr, splat(type, signBit(vector)), amount);
  return binary(Op::Sub, logic(Op::Xor, shift(Op::LShr, vector, amount), sign), sign);
}

Value VectorMath::shiftEach(Op op, Value vector, Value amounts) {
  const Type type = vector.type();
  const auto byLane = [&](unsigned index) {
    return shift(op, vector, dag_.resize(lane(amounts, index), Type::integer(32)));
  };
  if (type.lanes() == 2) {
    const Value low = byLane(0);
    return shuffle(low, byLane(1), {0, 3});
  }
  if (op == Op::Shl && amounts.is(Op::VectorConstant)) {
    llvm::SmallVector<std::uint64_t, 16> factors;
    for (unsigned i = 0; i < type.lanes(); ++i)
      factors.push_back(std::uint64_t{1} << constantLane(amounts, i).value_or(0) % 64);
    return multiply(vector, constant(type, factors));
  }
  if (type.lanes() != 4)
    return shiftByBits(op, vector, amounts);
  const std::array each = {byLane(0), byLane(1), byLane(2), byLane(3)};
  const Value low = shuffle(each[0], each[1], {0, -1, 5, -1});
  return shuffle(low, shuffle(each[2], each[3], {2, -1, 7, -1}), {0, 2, 4, 6});
}

/// Each bit of an amount, moved to the top of its lane, says whether to shift by what it is worth.
Value VectorMath::shiftByBits(Op op, Value vector, Value amounts) {
  const unsigned size = laneBits(vector.type());
  Value bits = shift(Op::Shl, amounts, size - std::countr_zero(size));
  for (unsigned step = size / 2; step != 0; step /= 2) {
    const Value mask = signsOf(bits);
    vector = select(mask, shift(op, vector, step), vector);
    bits = binary(Op::Add, bits, bits);
  }
  return vector;
}

Value VectorMath::isGreater(Value a, Value b) {
  const Type type = a.type();
  if (laneBits(type) < 64 || has(Op::CompareLanes, a))
    return make(Op::CompareLanes, type, {a, b}, static_cast<unsigned>(Relation::Sgt));
  if (isZero(a))
    return signsOf(b);
  // The high halves decide, or if they are equal the low ones, which have no sign.
  const Value x = cast(binary(Op::Xor, a, 1ULL << 31), integerLanes(32));
  const Value y = cast(binary(Op::Xor, b, 1ULL << 31), integerLanes(32));
  const Value greater = isGreater(x, y);
  const Value equal = compare(Relation::Eq, x, y);
  const Value byLow = logic(Op::And, equal, shuffle(greater, greater, {0, 0, 2, 2}));
  const Value either = logic(Op::Or, greater, byLow);
  return cast(shuffle(either, either, {1, 1, 3, 3}), type);
}

Value VectorMath::compare(Relation relation, Value a, Value b) {
  using enum Relation;
  const Type type = a.type();
  switch (relation) {
  case Eq: {
    if (laneBits(type) < 64 || has(Op::CompareLanes, a))
      return make(Op::CompareLanes, type, {a, b}, static_cast<unsigned>(Eq));
    const Value halves = compare(Eq, cast(a, integerLanes(32)), cast(b, integerLanes(32)));
    return cast(logic(Op::And, halves, shuffle(halves, halves, {1, 0, 3, 2})), type);
  }
  case Sgt:
    return isGreater(a, b);
  case Ugt: {
    const Value first = binary(Op::Xor, a, signBit(a));
    return isGreater(first, binary(Op::Xor, b, signBit(a)));
  }
  case Slt:
  case Ult:
  case Uge:
    return compare(mirrored(relation), b, a);
  default:
    if (relation == Ule && has(Op::MinUnsigned, a))
      return compare(Eq, make(Op::MinUnsigned, a, b), a);
    return invert(compare(opposite(relation), a, b));
  }
}

Value VectorMath::floatCompare(unsigned outcomes, Value a, Value b) {
  using namespace outcome;
  const Type mask = integerLanes(laneBits(a.type()));
  const unsigned ordered = (outcomes & Unordered) != 0 ? outcomes ^ Any : outcomes;
  if (ordered == 0)
    return splat(mask, outcomes == 0 ? 0 : ~0ULL);
  if (ordered == (Less | Greater)) {
    const Value first = floatCompare(outcomes & (Less | Equal), a, b);
    return logic(Op::Or, first, floatCompare(outcomes & (Greater | Unordered), a, b));
  }
  if (ordered == Greater || ordered == (Greater | Equal))
    return floatCompare(outcomes ^ (Less | Greater), b, a);
  return make(Op::FloatCompareLanes, mask, {a, b}, outcomes);
}

Value VectorMath::select(Value mask, Value ifTrue, Value ifFalse) {
  if (mask.is(Op::Xor) && isAllOnes(mask[1]))
    return select(mask[0], ifFalse, ifTrue);
  if (mask.is(Op::FloatCompareLanes) &&
      (mask->payload == outcome::Less || mask->payload == (outcome::Less ^ outcome::Any))) {
    const auto [ifLess, otherwise] =
        mask->payload == outcome::Less ? std::pair(ifTrue, ifFalse) : std::pair(ifFalse, ifTrue);
    if ((ifLess == mask[0] && otherwise == mask[1]) || (ifLess == mask[1] && otherwise == mask[0]))
      return make(ifLess == mask[0] ? Op::Lesser : Op::Greater, ifLess, otherwise);
  }
  // Between a value and its sum with another, it is enough to mask that one.
  if (ifTrue.is(Op::Add) && ifTrue[0] == ifFalse && ifTrue.type() == mask.type())
    return binary(Op::Add, ifFalse, logic(Op::And, mask, ifTrue[1]));
  const Value chosen = logic(Op::And, mask, cast(ifTrue, mask.type()));
  const Value others = logic(Op::And, invert(mask), cast(ifFalse, mask.type()));
  return cast(logic(Op::Or, chosen, others), ifTrue.type());
}

Value VectorMath::extreme(Relation relation, Value a, Value b) {
  const bool isLeast = relation == Relation::Slt || relation == Relation::Ult;
  const Op op = isSigned(relation) ? (isLeast ? Op::MinSigned : Op::MaxSigned)
                                   : (isLeast ? Op::MinUnsigned : Op::MaxUnsigned);
  if (has(op, a))
    return make(op, a, b);
  if (isSigned(relation) || !has(Op::SubSaturatedUnsigned, a))
    return select(compare(relation, a, b), a, b);
  const Value lead = make(Op::SubSaturatedUnsigned, a, b);
  return isLeast ? binary(Op::Sub, a, lead) : binary(Op::Add, lead, b);
}

Value VectorMath::absolute(Value vector) {
  for (const Op op : {Op::MaxSigned, Op::MinUnsigned})
    if (has(op, vector))
      return make(op, binary(Op::Sub, splat(vector.type(), 0), vector), vector);
  const Value signs = signsOf(vector);
  return binary(Op::Sub, logic(Op::Xor, vector, signs), signs);
}

Value VectorMath::saturate(Op op, bool isSigned, Value a, Value b) {
  const bool adds = op == Op::Add;
  const Op own = isSigned ? (adds ? Op::AddSaturated : Op::SubSaturated)
                          : (adds ? Op::AddSaturatedUnsigned : Op::SubSaturatedUnsigned);
  if (has(own, a))
    return make(own, a, b);
  const Value result = binary(op, a, b);
  if (!isSigned)
    return adds ? logic(Op::Or, result, compare(Relation::Ugt, a, result))
                : logic(Op::And, result, compare(Relation::Ugt, a, b));
  // It has overflowed if it moved from `a` in the direction opposite to that of `b`.
  const Value fell = isGreater(a, result);
  const Value zero = splat(a.type(), 0);
  const Value overflows = logic(Op::Xor, fell, adds ? isGreater(zero, b) : isGreater(b, zero));
  return select(overflows, binary(Op::Xor, signsOf(result), signBit(a)), result);
}

Value VectorMath::popCount(Value vector) {
  constexpr std::uint64_t all = ~0ULL;
  const unsigned size = laneBits(vector.type());
  // Sums of 2, 4 and 8 bits side by side. The masks remove what crosses from byte to byte.
  Value sums = size == 8 ? cast(vector, integerLanes(16)) : vector;
  const auto field = [&](unsigned from, std::uint64_t mask) {
    return binary(Op::And, shift(Op::LShr, sums, from), mask);
  };
  sums = binary(Op::Sub, sums, field(1, all / 3));
  const Value pairs = field(0, all / 5);
  sums = binary(Op::Add, pairs, field(2, all / 5));
  sums = binary(Op::And, binary(Op::Add, sums, shift(Op::LShr, sums, 4)), all / 17);
  for (unsigned step = 8; step < size; step *= 2)
    sums = binary(Op::Add, sums, shift(Op::Shl, sums, step));
  return cast(shift(Op::LShr, sums, size - 8), vector.type());
}

Value VectorMath::changeSign(Op op, Value vector) {
  const Value bits = asIntegers(vector);
  return cast(op == Op::FNeg ? binary(Op::Xor, bits, signBit(bits))
                             : binary(Op::And, bits, ~signBit(bits)),
              vector.type());
}

Value VectorMath::maskBits(Value mask) {
  if (laneBits(mask.type()) == 16)
    return dag_.binary(Op::And, maskBits(narrow({mask}, Op::NarrowSigned)[0]), 255);
  return dag_.unary(Op::SignMask, Type::integer(32), mask);
}

} // namespace nj::dag
