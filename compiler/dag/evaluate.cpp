#include "compiler/dag/evaluate.h"

#include <algorithm>

namespace nj::dag {
namespace {

using Result = std::optional<std::uint64_t>;

std::int64_t clamped(std::int64_t value, unsigned bits, bool isSigned) {
  const auto most = static_cast<std::int64_t>(lowBits(isSigned ? bits - 1 : bits));
  return std::clamp<std::int64_t>(value, isSigned ? ~most : 0, most);
}

Result evaluateUnary(Op op, std::uint64_t a, unsigned bits, std::uint64_t payload) {
  switch (op) {
  case Op::ZeroExtend:
  case Op::Truncate:
  case Op::Freeze:
    return a;
  case Op::SignExtend:
    return signExtend(a, bits);
  case Op::SignExtendLow:
    return signExtend(a, payload);
  case Op::ClampSigned:
  case Op::ClampUnsigned:
    return clamped(signExtend(a, bits), payload, op == Op::ClampSigned);
  case Op::ByteSwap:
    return __builtin_bswap64(a) >> (64 - bits);
  case Op::BitReverse: {
    std::uint64_t reversed = 0;
    for (unsigned i = 0; i < bits; ++i)
      reversed = reversed << 1 | (a >> i & 1);
    return reversed;
  }
  case Op::PopCount:
    return std::popcount(a);
  case Op::LeadingZeros:
  case Op::TrailingZeros:
    if (a == 0)
      return payload != 0 ? Result() : bits;
    return op == Op::LeadingZeros ? bits - std::bit_width(a) : std::countr_zero(a);
  default:
    return std::nullopt;
  }
}

Result evaluateBinary(Op op, std::uint64_t a, std::uint64_t b, unsigned bits) {
  __extension__ using Wide = __int128;
  __extension__ using UnsignedWide = unsigned __int128;
  const std::int64_t signedA = signExtend(a, bits);
  const std::int64_t signedB = signExtend(b, bits);
  const bool divisible = b != 0 && (signedB != -1 || a != std::uint64_t{1} << (bits - 1));
  const unsigned far = b & 255;
  switch (op) {
  case Op::Add:
    return a + b;
  case Op::Sub:
    return a - b;
  case Op::Mul:
    return a * b;
  case Op::MulHighUnsigned:
    return static_cast<std::uint64_t>(UnsignedWide{a} * b >> bits);
  case Op::MulHighSigned:
    return static_cast<std::uint64_t>(Wide{signedA} * signedB >> bits);
  case Op::UDiv:
    return b != 0 ? a / b : Result();
  case Op::URem:
    return b != 0 ? a % b : Result();
  case Op::SDiv:
    return divisible ? signedA / signedB : Result();
  case Op::SRem:
    return divisible ? signedA % signedB : Result();
  case Op::And:
    return a & b;
  case Op::Or:
    return a | b;
  case Op::Xor:
    return a ^ b;
  case Op::Shl:
    return b < bits ? a << b : Result();
  case Op::LShr:
    return b < bits ? a >> b : Result();
  case Op::AShr:
    return b < bits ? signedA >> b : Result();
  case Op::ShlFar:
    return far < bits ? a << far : 0;
  case Op::LShrFar:
    return far < bits ? a >> far : 0;
  case Op::AShrFar:
    return signedA >> std::min(far, bits - 1);
  case Op::RotateRight:
    return b % bits == 0 ? a : a >> (b % bits) | a << (bits - b % bits);
  default:
    return std::nullopt;
  }
}

} // namespace

bool holds(Relation relation, std::uint64_t left, std::uint64_t right, unsigned bits) {
  if (isSigned(relation)) {
    left ^= std::uint64_t{1} << (bits - 1);
    right ^= std::uint64_t{1} << (bits - 1);
  }
  const auto index = static_cast<unsigned>(relation);
  const auto positive = static_cast<Relation>(index & ~1U);
  const bool result = positive == Relation::Eq                                 ? left == right
                      : positive == Relation::Ult || positive == Relation::Slt ? left < right
                                                                               : left <= right;
  return result != ((index & 1) != 0);
}

Result evaluate(Op op, unsigned bits, unsigned operandBits, std::span<const std::uint64_t> operands,
                std::uint64_t payload) {
  if (bits > 64 || operandBits > 64)
    return std::nullopt;
  Result result;
  if (op == Op::Select)
    result = operands[0] != 0 ? operands[1] : operands[2];
  else if (op == Op::Compare)
    result = holds(static_cast<Relation>(payload), operands[0], operands[1], operandBits) ? 1 : 0;
  else if (operands.size() == 1)
    result = evaluateUnary(op, operands[0], operandBits, payload);
  else if (operands.size() == 2)
    result = evaluateBinary(op, operands[0], operands[1], bits);
  return result ? *result & lowBits(bits) : result;
}

} // namespace nj::dag
