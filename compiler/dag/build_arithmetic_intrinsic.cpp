// Intrinsics that only compute, in terms of the DAG's own operations.

#include "compiler/dag/builder.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>

namespace nj::dag {
namespace {

namespace id = llvm::Intrinsic;

struct Checked {
  Op op;
  bool isSigned;
};

std::optional<Checked> asChecked(unsigned intrinsic) {
  switch (intrinsic) {
  case id::sadd_with_overflow:
  case id::uadd_with_overflow:
    return Checked{Op::Add, intrinsic == id::sadd_with_overflow};
  case id::ssub_with_overflow:
  case id::usub_with_overflow:
    return Checked{Op::Sub, intrinsic == id::ssub_with_overflow};
  case id::smul_with_overflow:
  case id::umul_with_overflow:
    return Checked{Op::Mul, intrinsic == id::smul_with_overflow};
  default:
    return std::nullopt;
  }
}

/// The most negative number if `value` is negative, and otherwise the most positive.
Value extremeWithSignOf(Dag& dag, Value value) {
  const Value largest = dag.binary(Op::LShr, dag.allOnes(value.type()), 1);
  return dag.binary(Op::Xor, dag.binary(Op::AShr, value, value.bits() - 1), largest);
}

} // namespace

Scalars Builder::laneWise(const llvm::CallInst& call) {
  const unsigned intrinsic = call.getIntrinsicID();
  const auto refuse = [&] {
    throw Unsupported("the intrinsic " + call.getCalledFunction()->getName().str());
  };
  if (const Value clamped = asClamp(call))
    return {clamped};
  if (lowering_.tables.vectorClass)
    if (Scalars parts = vectorIntrinsic(call); !parts.empty())
      return parts;
  llvm::SmallVector<Scalars, 3> inputs;
  for (const llvm::Value* argument : call.args()) {
    if (argument->getType()->isMetadataTy() || argument->getType()->isTokenTy())
      refuse();
    inputs.push_back(lanesOf(argument));
  }
  if (inputs.empty() || call.getType()->isVoidTy())
    refuse();
  if (const Value reduced = reduce(intrinsic, inputs))
    return {reduced};

  const Leaves leaves = leavesOf(call.getType(), true);
  const Type type = leaves[0].type;
  Scalars results;
  // Of an intrinsic that gives a pair.
  Scalars seconds;
  const bool mayBeNan = !llvm::isa<llvm::FPMathOperator>(call) || !call.hasNoNaNs();
  for (std::size_t index = 0; index < inputs[0].size(); ++index) {
    Scalars operands;
    for (const Scalars& input : inputs)
      operands.push_back(input[index < input.size() ? index : 0]);
    if (const std::optional<Checked> checked = asChecked(intrinsic);
        checked || intrinsic == id::frexp) {
      const auto [first, second] =
          checked ? withOverflow(checked->op, checked->isSigned, operands[0], operands[1])
                  : fractionAndExponent(operands[0]);
      results.push_back(first);
      seconds.push_back(dag_.resize(second, leaves.back().type, true));
      continue;
    }
    results.push_back(operands[0].type().isFloat()
                          ? floatIntrinsic(intrinsic, type, operands, mayBeNan)
                          : integerIntrinsic(intrinsic, type, operands));
    if (!results.back())
      refuse();
  }
  results.append(seconds);
  return fromLanes(call.getType(), results);
}

Value Builder::reduce(unsigned intrinsic, llvm::ArrayRef<Scalars> inputs) {
  constexpr std::pair<unsigned, Op> operations[] = {
      {id::vector_reduce_add, Op::Add},  {id::vector_reduce_mul, Op::Mul},
      {id::vector_reduce_and, Op::And},  {id::vector_reduce_or, Op::Or},
      {id::vector_reduce_xor, Op::Xor},  {id::vector_reduce_fadd, Op::FAdd},
      {id::vector_reduce_fmul, Op::FMul}};
  constexpr std::pair<unsigned, unsigned> choices[] = {
      {id::vector_reduce_smin, id::smin},        {id::vector_reduce_smax, id::smax},
      {id::vector_reduce_umin, id::umin},        {id::vector_reduce_umax, id::umax},
      {id::vector_reduce_fmin, id::minnum},      {id::vector_reduce_fmax, id::maxnum},
      {id::vector_reduce_fminimum, id::minimum}, {id::vector_reduce_fmaximum, id::maximum}};
  const auto* operation = std::ranges::find(operations, intrinsic, &std::pair<unsigned, Op>::first);
  const auto* choice = std::ranges::find(choices, intrinsic, &std::pair<unsigned, unsigned>::first);
  if (operation == std::end(operations) && choice == std::end(choices))
    return {};
  Value total;
  for (const Scalars& input : inputs) {
    for (const Value next : input) {
      const std::array pair = {total, next};
      const bool isFloat = next.type().isFloat();
      if (!total)
        total = next;
      else if (operation != std::end(operations))
        total = isFloat ? floatBinary(operation->second, total, next)
                        : dag_.binary(operation->second, total, next);
      else
        total = isFloat ? floatIntrinsic(choice->second, next.type(), pair)
                        : integerIntrinsic(choice->second, next.type(), pair);
    }
  }
  return total;
}

Value Builder::integerIntrinsic(unsigned intrinsic, Type type, Operands operands) {
  const Value a = operands[0];
  const auto choose = [&](Relation relation) {
    return dag_.select(dag_.compare(relation, a, operands[1]), a, operands[1]);
  };
  switch (intrinsic) {
  case id::smin:
    return choose(Relation::Slt);
  case id::smax:
    return choose(Relation::Sgt);
  case id::umin:
    return choose(Relation::Ult);
  case id::umax:
    return choose(Relation::Ugt);
  case id::abs: {
    const Value negated = dag_.negate(a);
    return dag_.select(dag_.compare(Relation::Slt, a, 0), negated, a);
  }
  case id::scmp:
  case id::ucmp: {
    const Relation above = intrinsic == id::scmp ? Relation::Sgt : Relation::Ugt;
    const Value greater = dag_.resize(dag_.compare(above, a, operands[1]), type);
    return dag_.select(dag_.compare(mirrored(above), a, operands[1]), dag_.allOnes(type), greater);
  }
  case id::bswap:
    return dag_.unary(Op::ByteSwap, type, a);
  case id::bitreverse:
    return dag_.unary(Op::BitReverse, type, a);
  case id::ctpop:
    return dag_.unary(Op::PopCount, type, a);
  case id::ctlz:
  case id::cttz:
    return dag_.unary(intrinsic == id::ctlz ? Op::LeadingZeros : Op::TrailingZeros, type, a,
                      operands[1].constant());
  case id::fshl:
  case id::fshr:
    return funnelShift(intrinsic == id::fshl, a, operands[1], operands[2]);
  case id::sadd_sat:
  case id::uadd_sat:
    return saturate(Op::Add, intrinsic == id::sadd_sat, a, operands[1]);
  case id::ssub_sat:
  case id::usub_sat:
    return saturate(Op::Sub, intrinsic == id::ssub_sat, a, operands[1]);
  case id::sshl_sat:
  case id::ushl_sat:
    return saturatingShift(intrinsic == id::sshl_sat, a, operands[1]);
  case id::ptrmask:
    return dag_.binary(Op::And, a, dag_.resize(operands[1], type));
  default:
    return {};
  }
}

std::pair<Value, Value> Builder::withOverflow(Op op, bool isSigned, Value a, Value b) {
  if (op == Op::Mul) {
    const Type wide = Type::integer(2 * a.bits());
    const Value wideA = dag_.resize(a, wide, isSigned);
    const Value product = dag_.binary(Op::Mul, wideA, dag_.resize(b, wide, isSigned));
    const Value low = dag_.resize(product, a.type());
    return {low, dag_.compare(Relation::Ne, product, dag_.resize(low, wide, isSigned))};
  }
  const Value result = dag_.binary(op, a, b);
  if (!isSigned)
    return {result, op == Op::Add ? dag_.compare(Relation::Ult, result, a)
                                  : dag_.compare(Relation::Ult, a, b)};
  // The sign of the result is not that of `a`, although `b` pushed the other way.
  const Value changed = dag_.binary(Op::Xor, result, a);
  const Value pushed = dag_.binary(Op::Xor, op == Op::Add ? result : a, b);
  return {result, dag_.compare(Relation::Slt, dag_.binary(Op::And, changed, pushed), 0)};
}

/// A minimum of a maximum, or the reverse, whose bounds are those of a narrower integer.
Value Builder::asClamp(const llvm::CallInst& call) {
  const auto* outer = llvm::dyn_cast<llvm::MinMaxIntrinsic>(&call);
  const auto* inner = outer ? llvm::dyn_cast<llvm::MinMaxIntrinsic>(outer->getLHS()) : nullptr;
  if (inner == nullptr || inner->getParent() != source_ || !call.getType()->isIntegerTy() ||
      call.getType()->getIntegerBitWidth() > word_.bits() || !inner->isSigned() ||
      !lowering_.has(Op::ClampSigned, word_))
    return {};
  const bool raisesFirst = inner->getIntrinsicID() == id::smax;
  const auto* least = llvm::dyn_cast<llvm::ConstantInt>((raisesFirst ? inner : outer)->getRHS());
  const auto* most = llvm::dyn_cast<llvm::ConstantInt>((raisesFirst ? outer : inner)->getRHS());
  if (least == nullptr || most == nullptr || most->isNegative() || !most->getValue().isMask())
    return {};
  const bool isSigned = least->getValue() == ~most->getValue();
  const bool completes = outer->getIntrinsicID() == (raisesFirst ? id::smin : id::smax) ||
                         (raisesFirst && !isSigned && outer->getIntrinsicID() == id::umin);
  if (!completes || !(isSigned || least->isZero()))
    return {};
  const Value value = scalar(inner->getLHS());
  return dag_.resize(dag_.unary(isSigned ? Op::ClampSigned : Op::ClampUnsigned, word_,
                                dag_.resize(value, word_, true),
                                most->getValue().countr_one() + (isSigned ? 1 : 0)),
                     value.type());
}

Value Builder::saturate(Op op, bool isSigned, Value a, Value b) {
  const Type type = a.type();
  if (type == word_ && isSigned && lowering_.has(Op::AddSaturated, type))
    return dag_.binary(op == Op::Add ? Op::AddSaturated : Op::SubSaturated, a, b);
  if (type.bits() + 1 < word_.bits() && lowering_.has(Op::ClampSigned, word_)) {
    const Value wideA = dag_.resize(a, word_, isSigned);
    const Value exact = dag_.binary(op, wideA, dag_.resize(b, word_, isSigned));
    return dag_.resize(
        dag_.unary(isSigned ? Op::ClampSigned : Op::ClampUnsigned, word_, exact, type.bits()),
        type);
  }
  const auto [result, overflows] = withOverflow(op, isSigned, a, b);
  if (!isSigned)
    return dag_.select(overflows, op == Op::Add ? dag_.allOnes(type) : dag_.constant(type, 0),
                       result);
  return dag_.select(overflows, extremeWithSignOf(dag_, a), result);
}

Value Builder::funnelShift(bool left, Value high, Value low, Value amount) {
  const unsigned bits = high.bits();
  const bool isPowerOfTwo = std::has_single_bit(bits);
  if (bits == 1)
    return left ? high : low;
  if (high == low && isPowerOfTwo)
    return dag_.binary(Op::RotateRight, high, left ? dag_.negate(amount) : amount);
  // The width fits a word, and with it the remainder; the amount itself may not.
  if (!isPowerOfTwo && bits > 64 && !amount.isConstant())
    throw Unsupported("a variable funnel shift of " + std::to_string(bits) + " bits");
  const Value by = amount.isConstant() ? dag_.constant(high.type(), amount.constant() % bits)
                   : isPowerOfTwo      ? dag_.binary(Op::And, amount, bits - 1)
                                       : dag_.binary(Op::URem, amount, bits);
  // The other side moves in two steps, since by the whole width at once would not be defined.
  const Op away = left ? Op::LShr : Op::Shl;
  const Value rest = dag_.binary(Op::Sub, dag_.constant(high.type(), bits - 1), by);
  const Value other = dag_.binary(away, dag_.binary(away, left ? low : high, 1), rest);
  return dag_.binary(Op::Or, other, dag_.binary(left ? Op::Shl : Op::LShr, left ? high : low, by));
}

Value Builder::saturatingShift(bool isSigned, Value value, Value amount) {
  const Value shifted = dag_.binary(Op::Shl, value, amount);
  const Value back = dag_.binary(isSigned ? Op::AShr : Op::LShr, shifted, amount);
  const Value limit = isSigned ? extremeWithSignOf(dag_, value) : dag_.allOnes(value.type());
  return dag_.select(dag_.compare(Relation::Eq, back, value), shifted, limit);
}

} // namespace nj::dag
