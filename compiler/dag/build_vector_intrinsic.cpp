// Intrinsics on whole vectors. Each gives nothing for what should go lane by lane.

#include "compiler/dag/builder.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>

#include <numeric>

namespace nj::dag {
namespace {

namespace id = llvm::Intrinsic;

Value floatExtreme(VectorMath& math, bool isLeast, bool mayBeNan, Value a, Value b) {
  const Value chosen =
      math.select(math.floatCompare(isLeast ? outcome::Less : outcome::Greater, a, b), a, b);
  return mayBeNan ? math.select(math.floatCompare(outcome::Unordered, b, b), a, chosen) : chosen;
}

Value funnelShift(VectorMath& math, bool left, Operands operands) {
  const unsigned size = laneBits(operands[0].type());
  const std::optional<std::uint64_t> amount = VectorMath::constantSplat(operands[2]);
  if (!amount)
    return {};
  if (*amount % size == 0)
    return operands[left ? 0 : 1];
  const unsigned up = left ? *amount % size : size - *amount % size;
  const Value high = math.shift(Op::Shl, operands[0], up);
  return math.binary(Op::Or, high, math.shift(Op::LShr, operands[1], size - up));
}

Value swapBytes(VectorMath& math, Value vector) {
  const int last = static_cast<int>(laneBits(vector.type()) / 8) - 1;
  std::array<int, vectorBits / 8> indices{};
  for (int i = 0; int& index : indices)
    index = i++ ^ last;
  const Value bytes = math.cast(vector, integerLanes(8));
  return math.cast(math.shuffle(bytes, bytes, indices), vector.type());
}

/// Also one step of a reduction.
Value onRegisters(Dag& dag, VectorMath& math, unsigned intrinsic, Operands operands,
                  bool mayBeNan) {
  const Value a = operands[0];
  const Value b = operands.back();
  switch (intrinsic) {
  case id::vector_reduce_add:
    return math.binary(Op::Add, a, b);
  case id::vector_reduce_mul:
    return math.binary(Op::Mul, a, b);
  case id::vector_reduce_and:
    return math.binary(Op::And, a, b);
  case id::vector_reduce_or:
    return math.binary(Op::Or, a, b);
  case id::vector_reduce_xor:
    return math.binary(Op::Xor, a, b);
  case id::vector_reduce_fadd:
    return math.binary(Op::FAdd, a, b);
  case id::vector_reduce_fmul:
    return math.binary(Op::FMul, a, b);
  case id::smin:
  case id::vector_reduce_smin:
    return math.extreme(Relation::Slt, a, b);
  case id::smax:
  case id::vector_reduce_smax:
    return math.extreme(Relation::Sgt, a, b);
  case id::umin:
  case id::vector_reduce_umin:
    return math.extreme(Relation::Ult, a, b);
  case id::umax:
  case id::vector_reduce_umax:
    return math.extreme(Relation::Ugt, a, b);
  case id::minnum:
  case id::vector_reduce_fmin:
    return floatExtreme(math, true, mayBeNan, a, b);
  case id::maxnum:
  case id::vector_reduce_fmax:
    return floatExtreme(math, false, mayBeNan, a, b);
  case id::abs:
    return math.absolute(a);
  case id::sadd_sat:
  case id::uadd_sat:
    return math.saturate(Op::Add, intrinsic == id::sadd_sat, a, b);
  case id::ssub_sat:
  case id::usub_sat:
    return math.saturate(Op::Sub, intrinsic == id::ssub_sat, a, b);
  case id::ctpop:
    return math.popCount(a);
  case id::bswap:
    return swapBytes(math, a);
  case id::fshl:
  case id::fshr:
    return funnelShift(math, intrinsic == id::fshl, operands);
  case id::fabs:
    return math.changeSign(Op::FAbs, a);
  case id::sqrt:
    return dag.unary(Op::FSqrt, a.type(), a);
  case id::fmuladd:
    return math.binary(Op::FAdd, math.binary(Op::FMul, a, operands[1]), b);
  case id::copysign: {
    const Type bits = integerLanes(laneBits(a.type()));
    return math.select(math.splat(bits, lowBits(laneBits(bits) - 1)), a, b);
  }
  default:
    return {};
  }
}

} // namespace

Scalars Builder::vectorIntrinsic(const llvm::CallInst& call) {
  const llvm::StringRef name = call.getCalledFunction()->getName();
  for (const Lowering::Intrinsic& own : lowering_.tables.intrinsics) {
    if (name != llvm::StringRef(own.name))
      continue;
    Scalars operands;
    const InstructionRow& row = code_.target.instructions[own.opcode];
    for (const llvm::Value* argument : call.args()) {
      // A count may have to go in the low half of a vector.
      const Value given = scalar(argument);
      const bool moves =
          given.type().isInteger() &&
          row.operands[operands.size() + 1].registerClass == lowering_.tables.vectorClass;
      operands.push_back(
          moves ? vectors_.build(integerLanes(64), dag_.resize(given, Type::integer(64))) : given);
    }
    const Type type = leavesOf(call.getType())[0].type;
    return {dag_.pure(Op::Instruction, {&type, 1}, operands, own.opcode)};
  }
  const bool mayBeNan = !llvm::isa<llvm::FPMathOperator>(call) || !call.hasNoNaNs();
  if (name.starts_with("llvm.vector.reduce."))
    return reduceLanes(call, mayBeNan);
  if (!vectorTypeOf(call.getType()) || call.getType()->getScalarType()->isIntegerTy(1))
    return {};
  if (Scalars parts = inNarrowLanes(call); !parts.empty())
    return parts;
  llvm::SmallVector<Scalars, 3> inputs;
  for (const llvm::Value* argument : call.args())
    if (argument->getType() == call.getType())
      inputs.push_back(scalars(argument));
  Scalars results;
  for (std::size_t i = 0; !inputs.empty() && i < inputs[0].size(); ++i) {
    Scalars operands;
    for (const Scalars& input : inputs)
      operands.push_back(input[i]);
    if (!results.emplace_back(
            onRegisters(dag_, vectors_, call.getIntrinsicID(), operands, mayBeNan)))
      return {};
  }
  return results;
}

Scalars Builder::reduceLanes(const llvm::CallInst& call, bool mayBeNan) {
  const unsigned intrinsic = call.getIntrinsicID();
  const llvm::Value* source = call.getArgOperand(call.arg_size() - 1);
  // Those with a value to start from must otherwise go in order.
  const bool hasStart = call.arg_size() == 2;
  if (!vectorTypeOf(source->getType()) || (hasStart && !call.hasAllowReassoc()))
    return {};
  if (call.getType()->isIntegerTy(1)) {
    const Value bits = maskBits(source);
    if (intrinsic == id::vector_reduce_or)
      return {dag_.compare(Relation::Ne, bits, 0)};
    if (intrinsic == id::vector_reduce_and)
      return {dag_.compare(Relation::Eq, bits, dag_.allOnes(bits.type()))};
    return {};
  }
  const unsigned count = llvm::cast<llvm::FixedVectorType>(source->getType())->getNumElements();
  if (!std::has_single_bit(count))
    return {};
  const Scalars parts = scalars(source);
  Value total = parts[0];
  const auto include = [&](Value next) {
    total = onRegisters(dag_, vectors_, intrinsic, std::array{total, next}, mayBeNan);
  };
  for (std::size_t i = 1; total && i < parts.size(); ++i)
    include(parts[i]);
  for (unsigned half = std::min(count, parts[0].type().lanes()) / 2; total && half != 0;
       half /= 2) {
    llvm::SmallVector<int, 8> upper(half);
    std::iota(upper.begin(), upper.end(), half);
    include(vectors_.shuffle(total, total, upper));
  }
  if (!total)
    return {};
  const Value result = vectors_.lane(total, 0);
  if (!hasStart)
    return {result};
  return {dag_.binary(intrinsic == id::vector_reduce_fadd ? Op::FAdd : Op::FMul,
                      scalar(call.getArgOperand(0)), result)};
}

} // namespace nj::dag
