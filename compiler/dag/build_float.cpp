// Operations on floats. Those on 128 bits, and conversions from and to two words, are libgcc's.

#include "compiler/dag/builder.h"

namespace nj::dag {
namespace {

bool isSoft(Type type) {
  return type == Type::floating(128);
}

} // namespace

const llvm::fltSemantics& semanticsOf(Type type) {
  using llvm::APFloat;
  return type.bits() == 32   ? APFloat::IEEEsingle()
         : type.bits() == 64 ? APFloat::IEEEdouble()
         : type.bits() == 80 ? APFloat::x87DoubleExtended()
                             : APFloat::IEEEquad();
}

const char* modeOf(Type type) {
  if (type.isInteger())
    return type.bits() == 32 ? "si" : type.bits() == 64 ? "di" : "ti";
  return type.bits() == 32 ? "sf" : type.bits() == 64 ? "df" : type.bits() == 80 ? "xf" : "tf";
}

Value Builder::floatConstant(Type type, double value) {
  llvm::APFloat converted(value);
  bool isInexact = false;
  converted.convert(semanticsOf(type), llvm::APFloat::rmNearestTiesToEven, &isInexact);
  return floatConstant(type, converted);
}

Value Builder::signBitOf(Type type) {
  return integerConstant(llvm::APInt::getSignMask(type.bits()));
}

Value Builder::mathsCall(std::string_view name, Operands operands, Type result) {
  const Type type = operands[0].type();
  // Where there are extended floats, they are `long double`.
  const char* suffix = type.bits() == 32                                ? "f"
                       : type.bits() == 64                              ? ""
                       : isSoft(type) && lowering_.tables.extendedClass ? "f128"
                                                                        : "l";
  return libraryCall(std::string(name) + suffix, operands, result);
}

Value Builder::floatBinary(Op op, Value left, Value right) {
  if (!isSoft(left.type()))
    return dag_.binary(op, left, right);
  const char* name = op == Op::FAdd   ? "__addtf3"
                     : op == Op::FSub ? "__subtf3"
                     : op == Op::FMul ? "__multf3"
                                      : "__divtf3";
  return libraryCall(name, std::array{left, right}, left.type());
}

Value Builder::floatUnary(Op op, Value value) {
  const Type type = value.type();
  if (!isSoft(type))
    return dag_.unary(op, type, value);
  if (op == Op::FSqrt)
    return mathsCall("sqrt", {&value, 1}, type);
  const Value mask = op == Op::FNeg ? signBitOf(type) : dag_.invert(signBitOf(type));
  return fromInteger(dag_.binary(op == Op::FNeg ? Op::Xor : Op::And, asInteger(value), mask), type);
}

Value Builder::floatCompare(unsigned outcomes, Value left, Value right) {
  using namespace outcome;
  if (!isSoft(left.type()) || outcomes == 0 || outcomes == Any)
    return dag_.floatCompare(outcomes, left, right);
  const auto ask = [&](const char* name, Relation toZero) {
    return dag_.compare(toZero, libraryCall(name, std::array{left, right}, Type::integer(32)), 0);
  };
  switch (outcomes) {
  case Equal:
    return ask("__eqtf2", Relation::Eq);
  case Less:
    return ask("__lttf2", Relation::Slt);
  case Less | Equal:
    return ask("__letf2", Relation::Sle);
  case Greater:
    return ask("__gttf2", Relation::Sgt);
  case Greater | Equal:
    return ask("__getf2", Relation::Sge);
  case Less | Equal | Greater:
    return ask("__unordtf2", Relation::Eq);
  case Less | Greater: {
    const Value isLess = floatCompare(Less, left, right);
    return dag_.binary(Op::Or, isLess, floatCompare(Greater, left, right));
  }
  default:
    return dag_.invert(floatCompare(outcomes ^ Any, left, right));
  }
}

Value Builder::convert(Op op, Type type, Value value) {
  const Type from = value.type();
  const Type integer = type.isInteger() ? type : from;
  // Where floats travel as integers, the legalizer can make the call, or find that it need not.
  const bool isWide = op != Op::FloatResize && integer.bits() > word_.bits() &&
                      !lowering_.tables.standard.arguments.singles.empty();
  if (!isSoft(type) && !isSoft(from) && !isWide)
    return dag_.unary(op, type, value);
  if (op == Op::FloatResize)
    return libraryCall(std::string(isSoft(type) ? "__extend" : "__trunc") + modeOf(from) +
                           modeOf(type) + "2",
                       {&value, 1}, type);
  const Type passed = Type::integer(std::max(std::bit_ceil(integer.bits()), 32U));
  if (type.isInteger()) {
    const std::string name = op == Op::FloatToSigned ? "__fix" : "__fixuns";
    return dag_.resize(libraryCall(name + modeOf(from) + modeOf(passed), {&value, 1}, passed),
                       type);
  }
  const std::string name = op == Op::SignedToFloat ? "__float" : "__floatun";
  const Value extended = dag_.resize(value, passed, op == Op::SignedToFloat);
  return libraryCall(name + modeOf(passed) + modeOf(type), {&extended, 1}, type);
}

} // namespace nj::dag
