// Division by a constant, as shifts or as a multiplication by its reciprocal.

#include "compiler/dag/combine.h"
#include "compiler/dag/known_bits.h"
#include "compiler/dag/reciprocal.h"

namespace nj::dag {
namespace {

Value unsignedQuotient(Dag& dag, Value dividend, std::uint64_t divisor) {
  const unsigned bits = dividend.bits();
  if (std::has_single_bit(divisor))
    return dag.binary(Op::LShr, dividend, std::countr_zero(divisor));
  if (divisor >> (bits - 1) != 0)
    return dag.resize(dag.compare(Relation::Uge, dividend, divisor), dividend.type());
  const auto [multiplier, shift] = reciprocalOf(divisor, bits, std::bit_width(dividend.possible()));
  const bool fits = multiplier >> bits == 0;
  if (const int twos = std::countr_zero(divisor); !fits && twos != 0)
    return unsignedQuotient(dag, dag.binary(Op::LShr, dividend, twos), divisor >> twos);
  const Value high =
      dag.binary(Op::MulHighUnsigned, dividend, static_cast<std::uint64_t>(multiplier));
  if (fits)
    return dag.binary(Op::LShr, high, shift);
  // The multiplier's top bit adds the dividend once more, which is done in halves lest it overflow.
  const Value half = dag.binary(Op::LShr, dag.binary(Op::Sub, dividend, high), 1);
  return dag.binary(Op::LShr, dag.binary(Op::Add, high, half), shift - 1);
}

Value signedQuotient(Dag& dag, Value dividend, std::int64_t divisor) {
  const unsigned bits = dividend.bits();
  const auto positive = static_cast<std::uint64_t>(divisor);
  const std::uint64_t magnitude = divisor < 0 ? -positive : positive;
  Value quotient = dividend;
  if (!std::has_single_bit(magnitude)) {
    const auto [multiplier, shift] = reciprocalOf(magnitude, bits, bits - 1);
    quotient = dag.binary(Op::MulHighSigned, dividend, static_cast<std::uint64_t>(multiplier));
    if (multiplier >> (bits - 1) != 0)
      quotient = dag.binary(Op::Add, quotient, dividend);
    quotient = dag.binary(Op::Add, dag.binary(Op::AShr, quotient, shift),
                          dag.binary(Op::LShr, dividend, bits - 1));
  } else if (const int twos = std::countr_zero(magnitude); twos != 0) {
    const Value sign = dag.binary(Op::AShr, dividend, bits - 1);
    const Value rounded = dag.binary(Op::Add, dividend, dag.binary(Op::LShr, sign, bits - twos));
    quotient = dag.binary(Op::AShr, rounded, twos);
  }
  return divisor < 0 ? dag.negate(quotient) : quotient;
}

} // namespace

Value combineDivision(Dag& dag, Op op, Value dividend, Value divisor) {
  const bool isSigned = op == Op::SDiv || op == Op::SRem;
  const bool isRemainder = op == Op::URem || op == Op::SRem;
  if (isSigned && isNonNegative(dividend) && isNonNegative(divisor))
    return dag.binary(isRemainder ? Op::URem : Op::UDiv, dividend, divisor);
  if (!isSigned && divisor.is(Op::Shl) && divisor[0].isConstant(1))
    return isRemainder ? dag.binary(Op::And, dividend, dag.binary(Op::Add, divisor, ~0ULL))
                       : dag.binary(Op::LShr, dividend, divisor[1]);
  if (!divisor.isConstant() || divisor.isConstant(0))
    return {};
  if (op == Op::URem && std::has_single_bit(divisor.constant()))
    return dag.binary(Op::And, dividend, divisor.constant() - 1);
  const Value quotient =
      isSigned ? signedQuotient(dag, dividend, signExtend(divisor.constant(), divisor.bits()))
               : unsignedQuotient(dag, dividend, divisor.constant());
  if (!isRemainder)
    return quotient;
  // As a sum, so that a multiply-and-add can take it.
  return dag.binary(Op::Add, dividend, dag.binary(Op::Mul, quotient, -divisor.constant()));
}

} // namespace nj::dag
