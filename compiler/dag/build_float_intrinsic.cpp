// Intrinsics on floats, in terms of the DAG's own operations or the maths library.

#include "compiler/dag/builder.h"

#include <llvm/IR/Intrinsics.h>

#include <cmath>

namespace nj::dag {
namespace {

namespace id = llvm::Intrinsic;

/// The name of the function for doubles.
const char* libraryName(unsigned intrinsic) {
  constexpr std::pair<unsigned, const char*> names[] = {
      {id::floor, "floor"},     {id::ceil, "ceil"},     {id::trunc, "trunc"},
      {id::rint, "rint"},       {id::round, "round"},   {id::nearbyint, "nearbyint"},
      {id::sin, "sin"},         {id::cos, "cos"},       {id::roundeven, "roundeven"},
      {id::tan, "tan"},         {id::asin, "asin"},     {id::acos, "acos"},
      {id::atan, "atan"},       {id::sinh, "sinh"},     {id::cosh, "cosh"},
      {id::tanh, "tanh"},       {id::exp, "exp"},       {id::exp2, "exp2"},
      {id::exp10, "exp10"},     {id::log, "log"},       {id::log2, "log2"},
      {id::log10, "log10"},     {id::pow, "pow"},       {id::fma, "fma"},
      {id::ldexp, "ldexp"},     {id::lround, "lround"}, {id::lrint, "lrint"},
      {id::llround, "llround"}, {id::llrint, "llrint"}};
  const auto* found = std::ranges::find(names, intrinsic, &std::pair<unsigned, const char*>::first);
  return found == std::end(names) ? nullptr : found->second;
}

} // namespace

Value Builder::floatIntrinsic(unsigned intrinsic, Type type, Operands operands, bool mayBeNan) {
  const Value a = operands[0];
  switch (intrinsic) {
  case id::fabs:
    return floatUnary(Op::FAbs, a);
  case id::sqrt:
    return floatUnary(Op::FSqrt, a);
  case id::fmuladd:
    return floatBinary(Op::FAdd, operands[2], floatBinary(Op::FMul, a, operands[1]));
  case id::copysign: {
    const Value sign = dag_.binary(Op::And, asInteger(operands[1]), signBitOf(type));
    const Value magnitude = dag_.binary(Op::And, asInteger(a), dag_.invert(signBitOf(type)));
    return fromInteger(dag_.binary(Op::Or, sign, magnitude), type);
  }
  case id::is_fpclass:
    return classTest(a, operands[1].constant());
  case id::canonicalize:
    return floatBinary(Op::FMul, a, floatConstant(type, 1.0));
  case id::minimum:
  case id::maximum:
    return floatExtreme(intrinsic == id::minimum, a, operands[1]);
  case id::minnum:
  case id::maxnum: {
    // Other compilers need no library for these, so the program may not link libm.
    const Value b = operands[1];
    const unsigned wins = intrinsic == id::minnum ? outcome::Less : outcome::Greater;
    const Value chosen = dag_.select(floatCompare(wins, a, b), a, b);
    return mayBeNan ? dag_.select(floatCompare(outcome::Unordered, b, b), a, chosen) : chosen;
  }
  case id::fptosi_sat:
  case id::fptoui_sat:
    return saturatingConversion(intrinsic == id::fptosi_sat, type, a);
  case id::lround:
  case id::lrint:
    if (type.bits() > word_.bits())
      intrinsic = intrinsic == id::lround ? id::llround : id::llrint;
    break;
  case id::powi:
    return libraryCall(std::string("__powi") + modeOf(type) + "2", operands, type);
  default:
    break;
  }
  const char* name = libraryName(intrinsic);
  return name == nullptr ? Value() : mathsCall(name, operands, type);
}

/// A NaN wins, and -0 is less than 0.
Value Builder::floatExtreme(bool isMinimum, Value a, Value b) {
  // Equal numbers differ at most in the sign of zero.
  const Value ofEquals =
      fromInteger(dag_.binary(isMinimum ? Op::Or : Op::And, asInteger(a), asInteger(b)), a.type());
  Value result = floatBinary(Op::FAdd, a, b);
  result = dag_.select(floatCompare(outcome::Equal, a, b), ofEquals, result);
  result = dag_.select(floatCompare(outcome::Less, a, b), isMinimum ? a : b, result);
  return dag_.select(floatCompare(outcome::Greater, a, b), isMinimum ? b : a, result);
}

/// The bounds are powers of two, which a float holds exactly.
Value Builder::saturatingConversion(bool isSigned, Type type, Value value) {
  const double bound = std::ldexp(1, static_cast<int>(type.bits()) - (isSigned ? 1 : 0));
  const Value zero = dag_.constant(type, 0);
  const Value most = isSigned ? dag_.binary(Op::LShr, dag_.allOnes(type), 1) : dag_.allOnes(type);
  Value result = convert(isSigned ? Op::FloatToSigned : Op::FloatToUnsigned, type, value);
  const auto replaceIf = [&](unsigned outcomes, double limit, Value replacement) {
    const Value test = floatCompare(outcomes, value, floatConstant(value.type(), limit));
    result = dag_.select(test, replacement, result);
  };
  replaceIf(outcome::Greater | outcome::Equal, bound, most);
  if (isSigned)
    replaceIf(outcome::Less, -bound, dag_.invert(most));
  replaceIf(isSigned ? outcome::Unordered : outcome::Unordered | outcome::Less, 0, zero);
  return result;
}

std::pair<Value, Value> Builder::fractionAndExponent(Value value) {
  constexpr unsigned intBytes = 4;
  const Value exponent = dag_.leaf(Op::SlotAddress, word_,
                                   code_.frame.addSlot({Slot::Kind::Local, intBytes, intBytes}));
  const Value fraction = mathsCall("frexp", std::array{value, exponent}, value.type());
  return {fraction, load(llvm::Type::getInt32Ty(context_), exponent, intBytes, false)[0]};
}

/// Each class is a range of bit patterns; the NaNs are taken without their sign.
Value Builder::classTest(Value value, unsigned classes) {
  using llvm::APFloat;
  const llvm::fltSemantics& semantics = semanticsOf(value.type());
  const llvm::APInt zero(value.bits(), 0);
  const llvm::APInt sign = llvm::APInt::getSignMask(value.bits());
  const llvm::APInt leastNormal = APFloat::getSmallestNormalized(semantics).bitcastToAPInt();
  const llvm::APInt infinity = APFloat::getInf(semantics).bitcastToAPInt();
  const llvm::APInt quiet = APFloat::getQNaN(semantics).bitcastToAPInt();
  using Range = std::pair<llvm::APInt, llvm::APInt>;
  const std::array<Range, 10> ranges = {{{infinity + 1, quiet - 1},
                                         {quiet, sign - 1},
                                         {sign + infinity, sign + infinity},
                                         {sign + leastNormal, sign + infinity - 1},
                                         {sign + 1, sign + leastNormal - 1},
                                         {sign, sign},
                                         {zero, zero},
                                         {zero + 1, leastNormal - 1},
                                         {leastNormal, infinity - 1},
                                         {infinity, infinity}}};
  const Value pattern = asInteger(value);
  Value result = dag_.constant(dag_.booleanType, 0);
  for (unsigned i = 0; i < ranges.size(); ++i) {
    if ((classes >> i & 1) == 0)
      continue;
    const auto& [least, most] = ranges.at(i);
    const Value tested = i < 2 ? dag_.binary(Op::And, pattern, integerConstant(sign - 1)) : pattern;
    const Value offset = dag_.binary(Op::Sub, tested, integerConstant(least));
    result = dag_.binary(Op::Or, result,
                         dag_.compare(Relation::Ule, offset, integerConstant(most - least)));
  }
  return result;
}

} // namespace nj::dag
