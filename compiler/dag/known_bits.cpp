#include "compiler/dag/known_bits.h"

#include "compiler/dag/evaluate.h"

#include <algorithm>

namespace nj::dag {
namespace {

KnownBits withSignBits(KnownBits known, int signBits) {
  known.signBits = static_cast<std::uint8_t>(std::clamp(signBits, 1, 64));
  return known;
}

KnownBits atMost(std::uint64_t limit) {
  return {~lowBits(std::bit_width(limit))};
}

/// The least and the greatest sum have the same carry into a bit only if that carry is certain.
KnownBits sumOf(const KnownBits& a, const KnownBits& b, bool carry) {
  const std::uint64_t greatest = ~a.zero + ~b.zero + (carry ? 1 : 0);
  const std::uint64_t least = a.one + b.one + (carry ? 1 : 0);
  const std::uint64_t carryMayBeSet = greatest ^ ~a.zero ^ ~b.zero;
  const std::uint64_t carryIsSet = least ^ a.one ^ b.one;
  const std::uint64_t certain = (a.zero | a.one) & (b.zero | b.one) & (~carryMayBeSet | carryIsSet);
  return withSignBits({~least & certain, least & certain}, std::min(a.signBits, b.signBits) - 1);
}

KnownBits productOf(Value a, Value b, unsigned bits) {
  const unsigned trailing = std::countr_one(a.known().zero) + std::countr_one(b.known().zero);
  const unsigned width = std::bit_width(a.possible()) + std::bit_width(b.possible());
  return withSignBits({lowBits(trailing) | ~lowBits(width)},
                      a.known().signBits + b.known().signBits - static_cast<int>(bits) - 1);
}

KnownBits shifted(Op op, Value value, Value amount, unsigned bits) {
  const KnownBits known = value.known();
  const bool left = op == Op::Shl;
  const bool arithmetic = op == Op::AShr;
  if (!amount.isConstant() || amount.constant() >= bits) {
    if (left)
      return {lowBits(std::countr_one(known.zero))};
    return arithmetic && !isNonNegative(value) ? withSignBits({}, known.signBits)
                                               : atMost(value.possible());
  }
  const auto by = static_cast<int>(amount.constant());
  if (left)
    return withSignBits({known.zero << by | lowBits(by), known.one << by}, known.signBits - by);
  if (!arithmetic)
    return {known.zero >> by | ~lowBits(bits - by), known.one >> by};
  return withSignBits({static_cast<std::uint64_t>(signExtend(known.zero, bits) >> by),
                       static_cast<std::uint64_t>(signExtend(known.one, bits) >> by)},
                      known.signBits + by);
}

KnownBits signExtended(const KnownBits& known, unsigned from, int signBits) {
  return withSignBits({static_cast<std::uint64_t>(signExtend(known.zero, from)),
                       static_cast<std::uint64_t>(signExtend(known.one, from))},
                      signBits);
}

/// Bits above the width may come out as anything.
KnownBits unmasked(Op op, unsigned bits, std::span<const Value> operands, std::uint64_t payload) {
  const Value first = operands[0];
  const KnownBits a = first.known();
  const KnownBits b = operands.size() > 1 ? operands[1].known() : KnownBits{};
  const std::uint8_t commonSignBits = std::min(a.signBits, b.signBits);
  const int growth = static_cast<int>(bits) - static_cast<int>(first.bits());
  switch (op) {
  case Op::And:
    return {a.zero | b.zero, a.one & b.one, commonSignBits};
  case Op::Or:
    return {a.zero & b.zero, a.one | b.one, commonSignBits};
  case Op::Xor:
    return {(a.zero & b.zero) | (a.one & b.one), (a.zero & b.one) | (a.one & b.zero),
            commonSignBits};
  case Op::Add:
    return sumOf(a, b, false);
  case Op::Sub:
    return sumOf(a, {b.one, b.zero, b.signBits}, true);
  case Op::Mul:
    return productOf(first, operands[1], bits);
  case Op::UDiv:
    return atMost(first.possible());
  case Op::URem:
    return atMost(std::min(first.possible(), operands[1].possible()));
  case Op::ZeroExtend:
    return {a.zero | ~lowBits(first.bits()), a.one};
  case Op::SignExtend:
    return signExtended(a, first.bits(), a.signBits + growth);
  case Op::SignExtendLow:
    return signExtended(a, payload, static_cast<int>(bits - payload) + 1);
  case Op::AssumeSigned:
  case Op::AssumeUnsigned:
    return knownExtension(payload, bits, op == Op::AssumeSigned);
  case Op::ClampSigned:
  case Op::ClampUnsigned:
    return knownExtension(payload, bits, op == Op::ClampSigned);
  case Op::Truncate:
    return withSignBits(a, a.signBits + growth);
  case Op::PopCount:
  case Op::LeadingZeros:
  case Op::TrailingZeros:
    return atMost(bits);
  case Op::Compare:
  case Op::FloatCompare:
    return atMost(1);
  case Op::ExtractLane:
    return atMost(lowBits(first.type().lane().bits()));
  case Op::SignMask:
    return atMost(lowBits(first.type().lanes()));
  case Op::Select:
    return knownOfEither(b, operands[2].known());
  default:
    return isShift(op) ? shifted(nearForm(op), first, operands[1], bits) : KnownBits{};
  }
}

} // namespace

KnownBits computeKnownBits(Op op, unsigned bits, std::span<const Value> operands,
                           std::uint64_t payload) {
  if (std::ranges::all_of(operands, [](Value operand) { return operand.isConstant(); })) {
    std::array<std::uint64_t, 3> values{};
    std::ranges::transform(operands, values.begin(), &Value::constant);
    if (const auto value =
            evaluate(op, bits, operands[0].bits(), {values.data(), operands.size()}, payload))
      return knownConstant(*value, bits);
  }
  KnownBits known = unmasked(op, bits, operands, payload);
  known.zero &= lowBits(bits);
  known.one &= lowBits(bits);
  const int leading = std::max(std::countl_one(known.zero << (64 - bits)),
                               std::countl_one(known.one << (64 - bits)));
  return withSignBits(known, std::min<int>(std::max<int>(known.signBits, leading), bits));
}

} // namespace nj::dag
