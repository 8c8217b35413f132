// Integer operations of any width, in words or half words.

#include "compiler/dag/legalize.h"
#include "compiler/support/error.h"

#include <tuple>

namespace nj::dag {
namespace {

bool isPlain(Op op) {
  return op == Op::Add || op == Op::Sub || op == Op::Mul || op == Op::And || op == Op::Or ||
         op == Op::Xor;
}

} // namespace

Words Legalizer::fromCount(Value count, unsigned bits) {
  Words words(whole_.wordsFor(bits), dag_.constant(count.type(), 0));
  words[0] = count;
  return words;
}

Words Legalizer::arithmetic(const Node& node) {
  const unsigned bits = node.type().bits();
  WordMath& math = mathFor(bits);
  const Value first = node.operand(0);
  // Most nodes are legal as they are.
  if (bits == math.word().bits() && (isShift(node.op) || isPlain(node.op)))
    return {dag_.binary(node.op, single(first), single(node.operand(1)))};
  switch (node.op) {
  case Op::Add:
  case Op::Sub:
  case Op::Mul:
    return sum(node);
  case Op::MulHighUnsigned:
  case Op::MulHighSigned:
    return multiplyHigh(node);
  case Op::UDiv:
  case Op::SDiv:
  case Op::URem:
  case Op::SRem:
    return divide(node);
  case Op::And:
  case Op::Or:
  case Op::Xor:
    return math.bitwise(node.op, wordsOf(first), wordsOf(node.operand(1)));
  case Op::Shl:
  case Op::LShr:
  case Op::AShr: {
    const Value amount = extended(node.operand(1), false)[0];
    return math.shift(node.op,
                      node.op == Op::Shl ? wordsOf(first) : extended(first, node.op == Op::AShr),
                      amount);
  }
  case Op::RotateRight:
    return rotate(node);
  case Op::ZeroExtend:
  case Op::SignExtend:
    return extended(first, node.op == Op::SignExtend, bits);
  case Op::Truncate: {
    Words words = wordsOf(first);
    words.truncate(math.wordsFor(bits));
    words[0] = dag_.resize(words[0], math.word());
    return words;
  }
  case Op::SignExtendLow: {
    Words words = wordsOf(first);
    words.truncate(math.wordsFor(node.payload));
    return math.extend(words, node.payload, true, math.wordsFor(bits));
  }
  case Op::ByteSwap:
  case Op::BitReverse:
    return math.reverse(wordsOf(first), bits, node.op == Op::BitReverse);
  case Op::PopCount:
    return fromCount(math.popCount(wordsOf(first), bits), bits);
  case Op::LeadingZeros:
    return fromCount(math.leadingZeros(wordsOf(first), bits, node.payload != 0), bits);
  case Op::TrailingZeros:
    return fromCount(math.trailingZeros(wordsOf(first), bits, node.payload != 0), bits);
  default:
    throw InternalError("the legalizer met a node that only it should make");
  }
}

Words Legalizer::sum(const Node& node) {
  const Value left = node.operand(0);
  const Value right = node.operand(1);
  const Words a = wordsOf(left);
  // A small negative constant makes a better immediate than its unsigned twin.
  const Words b = right.isConstant() ? extended(right, true) : wordsOf(right);
  if (a.size() == 1)
    return {dag_.binary(node.op, a[0], b[0])};
  if (node.op == Op::Mul)
    return whole_.multiply(a, b);
  if (node.op == Op::Sub)
    return whole_.subtract(a, b);
  if (a.size() == 2)
    for (const auto& [source, product, addend] : {std::tie(left, a, b), std::tie(right, b, a)})
      if (source->uses == 1 && (source.is(Op::Mul) || source.is(Op::Add)))
        if (const std::optional<Words> both = whole_.addToProduct(product, addend))
          return *both;
  return whole_.add(a, b);
}

Words Legalizer::multiplyHigh(const Node& node) {
  const unsigned bits = node.type().bits();
  const bool isSigned = node.op == Op::MulHighSigned;
  WordMath& wide = mathFor(2 * bits);
  const Words a = extended(node.operand(0), isSigned, 2 * bits);
  const Words b = extended(node.operand(1), isSigned, 2 * bits);
  // Where the product has a word's width, this leaves the result extended as it most likely will
  // be.
  const bool keepsSign = isSigned && lowering_.tables.hasHalfWords && a.size() == 1;
  Words high = wide.shift(keepsSign ? Op::AShr : Op::LShr, wide.multiply(a, b), bits);
  high.truncate(wide.wordsFor(bits));
  high[0] = dag_.resize(high[0], partOf(node.type()));
  return high;
}

Words Legalizer::divide(const Node& node) {
  const bool isSigned = node.op == Op::SDiv || node.op == Op::SRem;
  Words a = extended(node.operand(0), isSigned);
  Words b = extended(node.operand(1), isSigned);
  const unsigned count = a.size();
  const Type part = a[0].type();
  if (count > 2)
    throw Unsupported("a division of " + std::to_string(node.type().bits()) + " bits");
  if (!isSigned && whole_.fitsOneWord(a, false) && whole_.fitsOneWord(b, false)) {
    a.truncate(1);
    b.truncate(1);
  }
  a.append(b);
  const Op both = isSigned ? Op::SDivRem : Op::UDivRem;
  Words result;
  if (b.size() == 1 && lowering_.has(Op::UDivRem, part))
    result = {dag_.pure(both, std::array{part, part}, a)
                  .withResult(node.op == Op::URem || node.op == Op::SRem ? 1 : 0)};
  else
    result = runtimeCall(lowering_.runtimeFunction(node.op, b.size(), 0), a, b.size());
  result.resize(count, dag_.constant(part, 0));
  return result;
}

Words Legalizer::rotate(const Node& node) {
  const unsigned bits = node.type().bits();
  WordMath& math = mathFor(bits);
  if (bits == math.word().bits() && math.has(Op::RotateRight))
    return {dag_.binary(Op::RotateRight, single(node.operand(0)), single(node.operand(1)))};
  const Words number = extended(node.operand(0), false);
  Value down;
  Value up;
  if (const Value amount = node.operand(1); amount.isConstant()) {
    down = math.constant(amount.constant() % bits);
    up = math.constant((bits - amount.constant() % bits) % bits);
  } else {
    require(std::has_single_bit(bits), "a variable rotate needs a width that is a power of two");
    down = dag_.binary(Op::And, single(amount), bits - 1);
    up = dag_.binary(Op::And, dag_.negate(single(amount)), bits - 1);
  }
  const Words low = math.shift(Op::LShr, number, down);
  return math.bitwise(Op::Or, low, math.shift(Op::Shl, number, up));
}

Value Legalizer::compare(const Node& node) {
  const Value left = node.operand(0);
  const Value right = node.operand(1);
  WordMath& math = mathFor(left.bits());
  const unsigned partBits = math.word().bits();
  if (left.bits() == partBits)
    return dag_.compare(node.relation(), single(left), single(right));
  // Sign extension keeps unsigned order too, so take it if it is there already.
  const auto isSignExtended = [&](Value value) {
    return value.isConstant() || single(value).known().signBits + value.bits() > partBits;
  };
  const bool bySign = isSigned(node.relation()) ||
                      (left.bits() < partBits && isSignExtended(left) && isSignExtended(right));
  const Words a = extended(left, bySign);
  return math.compare(node.relation(), a, extended(right, bySign));
}

} // namespace nj::dag
