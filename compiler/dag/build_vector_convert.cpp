// Casts of vectors. Each gives nothing for what should go lane by lane.

#include "compiler/dag/builder.h"

namespace nj::dag {
namespace {

using Ir = llvm::Instruction;

bool isMask(const llvm::Type* type) {
  return type->isVectorTy() && type->getScalarType()->isIntegerTy(1);
}

/// Applies an operation between four lanes of 32 bits and two of 64, or between equal counts.
Scalars acrossWidths(Dag& dag, VectorMath& math, Op op, Type type, const Scalars& parts,
                     unsigned count) {
  const unsigned from = parts[0].type().lanes();
  Scalars results;
  for (unsigned first = 0; first < count; first += type.lanes()) {
    Value source = parts[first / from];
    if (first % from != 0)
      source = math.shuffle(source, source, {2, 3});
    Value made = dag.unary(op, type, source);
    if (from < type.lanes() && first + from < count)
      made = math.shuffle(made, dag.unary(op, type, parts[first / from + 1]), {0, 1, 4, 5});
    results.push_back(made);
  }
  return results;
}

/// Of lanes of 32 bits, for singles through halves that are exact as signed numbers.
Scalars unsignedToFloats(Dag& dag, VectorMath& math, Type type, const Scalars& parts,
                         unsigned count) {
  if (type.lanes() == 2) {
    // As the low half of 2^52, an integer is added to it exactly.
    const Value offset = math.splat(dag.floatConstant(type.lane(), 0x1p52));
    const Value high = math.splat(parts[0].type(), std::bit_cast<std::uint64_t>(0x1p52) >> 32);
    Scalars sums = math.join(parts, Scalars(parts.size(), high), count);
    for (Value& sum : sums)
      sum = math.binary(Op::FSub, math.cast(sum, type), offset);
    return sums;
  }
  Scalars highs;
  Scalars lows;
  for (const Value part : parts) {
    highs.push_back(math.shift(Op::LShr, part, 16));
    lows.push_back(math.binary(Op::And, part, 0xFFFF));
  }
  highs = acrossWidths(dag, math, Op::SignedToFloat, type, highs, count);
  lows = acrossWidths(dag, math, Op::SignedToFloat, type, lows, count);
  const Value weight = math.splat(dag.floatConstant(type.lane(), 65536));
  for (auto&& [high, low] : llvm::zip(highs, lows))
    high = math.binary(Op::FAdd, math.binary(Op::FMul, high, weight), low);
  return highs;
}

/// To lanes of 32 bits. What is too great for a signed one becomes the sign bit alone.
Scalars floatsToUnsigned(Dag& dag, VectorMath& math, Scalars parts, unsigned count) {
  const Type type = integerLanes(32);
  Scalars results = acrossWidths(dag, math, Op::FloatToSigned, type, parts, count);
  const Value half = math.splat(dag.floatConstant(parts[0].type().lane(), 0x1p31));
  for (Value& part : parts)
    part = math.binary(Op::FSub, part, half);
  for (auto&& [result, excess] :
       llvm::zip(results, acrossWidths(dag, math, Op::FloatToSigned, type, parts, count)))
    result =
        math.binary(Op::Or, result, math.binary(Op::And, excess, math.shift(Op::AShr, result, 31)));
  return results;
}

} // namespace

Scalars Builder::convertLanes(const llvm::User& user, unsigned opcode) {
  const llvm::Value* source = user.getOperand(0);
  const unsigned count = llvm::cast<llvm::FixedVectorType>(user.getType())->getNumElements();
  const Type type = leavesOf(user.getType())[0].type;
  const bool isSigned = opcode == Ir::SExt || opcode == Ir::SIToFP || opcode == Ir::FPToSI;
  const auto integers = [&](unsigned bits) {
    if (!isMask(source->getType()))
      return vectors_.resize(scalars(source), count, bits, isSigned);
    Scalars parts = maskOf(source, bits);
    for (Value& part : parts)
      part = isSigned ? part : vectors_.binary(Op::And, part, 1);
    return parts;
  };
  if (isMask(user.getType())) {
    if (opcode != Ir::Trunc)
      return {};
    Scalars parts = scalars(source);
    for (Value& part : parts)
      part = vectors_.compare(Relation::Eq, vectors_.binary(Op::And, part, 1),
                              vectors_.splat(part.type(), 1));
    return rememberMask(user, parts);
  }

  switch (opcode) {
  case Ir::FPExt:
  case Ir::FPTrunc:
    return acrossWidths(dag_, vectors_, Op::FloatResize, type, scalars(source), count);
  case Ir::SIToFP:
  case Ir::UIToFP: {
    const unsigned bits = source->getType()->getScalarSizeInBits();
    if (bits > 32)
      return {};
    const auto* instruction = llvm::dyn_cast<llvm::PossiblyNonNegInst>(&user);
    if (bits < 32 || isSigned || (instruction != nullptr && instruction->hasNonNeg()))
      return acrossWidths(dag_, vectors_, Op::SignedToFloat, type, integers(32), count);
    return unsignedToFloats(dag_, vectors_, type, integers(32), count);
  }
  case Ir::FPToSI:
  case Ir::FPToUI: {
    const unsigned bits = laneBits(type);
    if (bits > 32)
      return {};
    if (bits == 32 && !isSigned)
      return floatsToUnsigned(dag_, vectors_, scalars(source), count);
    const Scalars words =
        acrossWidths(dag_, vectors_, Op::FloatToSigned, integerLanes(32), scalars(source), count);
    // A result that does not fit may be anything.
    return vectors_.canSaturateTo(bits, isSigned) ? vectors_.saturateTo(words, bits, isSigned)
                                                  : vectors_.resize(words, count, bits, false);
  }
  default: // The casts between integers and pointers.
    return integers(laneBits(type));
  }
}

Scalars Builder::vectorBitcast(const llvm::User& user) {
  const llvm::Value* source = user.getOperand(0);
  const std::optional<Type> from = vectorTypeOf(source->getType());
  const std::optional<Type> to = vectorTypeOf(user.getType());
  if (isMask(user.getType()) || (!from && source->getType()->isVectorTy()) ||
      (!to && user.getType()->isVectorTy()))
    return {};
  if (isMask(source->getType()))
    return to ? Scalars() : Scalars{fromInteger(maskBits(source), scalarType(user.getType()))};
  Scalars parts = scalars(source);
  if ((parts.size() > 1 || parts[0].bits() > vectorBits) && !(from && to))
    return {};
  if (!to) {
    const Type type = scalarType(user.getType());
    if (type.isFloat() && type.bits() <= 64)
      return {vectors_.lane(vectors_.cast(parts[0], Type::vector(type)), 0)};
    return {fromInteger(vectors_.toBits(parts[0], type.bits()), type)};
  }
  if (const Type type = parts[0].type(); !from)
    parts[0] = type.isFloat() && type.bits() <= 64 ? vectors_.build(Type::vector(type), parts[0])
                                                   : vectors_.fromBits(*to, asInteger(parts[0]));
  for (Value& part : parts)
    part = vectors_.cast(part, *to);
  return parts;
}

} // namespace nj::dag
