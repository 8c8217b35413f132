// Intrinsics that only compute, in terms of the DAG's own operations or the maths library.

#include "compiler/dag/builder.h"

#include <llvm/IR/IntrinsicInst.h>

namespace nj::dag {
namespace {

namespace id = llvm::Intrinsic;

/// The name of the function for doubles.
const char* libraryName(unsigned intrinsic) {
  constexpr std::pair<unsigned, const char*> names[] = {
      {id::floor, "floor"},   {id::ceil, "ceil"},   {id::trunc, "trunc"},
      {id::rint, "rint"},     {id::round, "round"}, {id::nearbyint, "nearbyint"},
      {id::sin, "sin"},       {id::cos, "cos"},     {id::roundeven, "roundeven"},
      {id::tan, "tan"},       {id::asin, "asin"},   {id::acos, "acos"},
      {id::atan, "atan"},     {id::sinh, "sinh"},   {id::cosh, "cosh"},
      {id::tanh, "tanh"},     {id::exp, "exp"},     {id::exp2, "exp2"},
      {id::exp10, "exp10"},   {id::log, "log"},     {id::log2, "log2"},
      {id::log10, "log10"},   {id::pow, "pow"},     {id::fma, "fma"},
      {id::minnum, "fmin"},   {id::maxnum, "fmax"}, {id::ldexp, "ldexp"},
      {id::lround, "lround"}, {id::lrint, "lrint"}, {id::llround, "llround"},
      {id::llrint, "llrint"}};
  const auto* found = std::ranges::find(names, intrinsic, &std::pair<unsigned, const char*>::first);
  return found == std::end(names) ? nullptr : found->second;
}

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

} // namespace

Scalars Builder::laneWise(const llvm::CallInst& call) {
  const unsigned intrinsic = call.getIntrinsicID();
  const auto refuse = [&] {
    throw Unsupported("the intrinsic " + call.getCalledFunction()->getName().str());
  };
  llvm::SmallVector<Scalars, 3> inputs;
  for (const llvm::Value* argument : call.args()) {
    if (argument->getType()->isMetadataTy() || argument->getType()->isTokenTy())
      refuse();
    inputs.push_back(scalars(argument));
  }
  if (inputs.empty() || call.getType()->isVoidTy())
    refuse();
  if (const Value reduced = reduce(intrinsic, inputs))
    return {reduced};

  const Type type = leavesOf(call.getType())[0].type;
  Scalars results;
  Scalars flags;
  for (std::size_t index = 0; index < inputs[0].size(); ++index) {
    Scalars operands;
    for (const Scalars& input : inputs)
      operands.push_back(input[index < input.size() ? index : 0]);
    if (const std::optional<Checked> checked = asChecked(intrinsic)) {
      const auto [value, overflows] =
          withOverflow(checked->op, checked->isSigned, operands[0], operands[1]);
      results.push_back(value);
      flags.push_back(overflows);
      continue;
    }
    results.push_back(operands[0].type().isFloat() ? floatIntrinsic(intrinsic, type, operands)
                                                   : integerIntrinsic(intrinsic, type, operands));
    if (!results.back())
      refuse();
  }
  results.append(flags);
  return results;
}

Value Builder::reduce(unsigned intrinsic, llvm::ArrayRef<Scalars> inputs) {
  constexpr std::pair<unsigned, Op> operations[] = {
      {id::vector_reduce_add, Op::Add},  {id::vector_reduce_mul, Op::Mul},
      {id::vector_reduce_and, Op::And},  {id::vector_reduce_or, Op::Or},
      {id::vector_reduce_xor, Op::Xor},  {id::vector_reduce_fadd, Op::FAdd},
      {id::vector_reduce_fmul, Op::FMul}};
  constexpr std::pair<unsigned, unsigned> choices[] = {
      {id::vector_reduce_smin, id::smin},   {id::vector_reduce_smax, id::smax},
      {id::vector_reduce_umin, id::umin},   {id::vector_reduce_umax, id::umax},
      {id::vector_reduce_fmin, id::minnum}, {id::vector_reduce_fmax, id::maxnum}};
  const auto* operation = std::ranges::find(operations, intrinsic, &std::pair<unsigned, Op>::first);
  const auto* choice = std::ranges::find(choices, intrinsic, &std::pair<unsigned, unsigned>::first);
  if (operation == std::end(operations) && choice == std::end(choices))
    return {};
  Value total;
  for (const Scalars& input : inputs) {
    for (const Value next : input) {
      const std::array pair = {total, next};
      total = !total                              ? next
              : operation != std::end(operations) ? dag_.binary(operation->second, total, next)
              : next.type().isFloat() ? floatIntrinsic(choice->second, next.type(), pair)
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

Value Builder::saturate(Op op, bool isSigned, Value a, Value b) {
  const Type type = a.type();
  const auto [result, overflows] = withOverflow(op, isSigned, a, b);
  if (!isSigned)
    return dag_.select(overflows, op == Op::Add ? dag_.allOnes(type) : dag_.constant(type, 0),
                       result);
  const Value largest = dag_.binary(Op::LShr, dag_.allOnes(type), 1);
  return dag_.select(
      overflows, dag_.binary(Op::Xor, dag_.binary(Op::AShr, a, type.bits() - 1), largest), result);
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

Value Builder::floatIntrinsic(unsigned intrinsic, Type type, Operands operands) {
  const Value a = operands[0];
  const bool single = a.bits() == 32;
  switch (intrinsic) {
  case id::fabs:
    return dag_.unary(Op::FAbs, type, a);
  case id::sqrt:
    return dag_.unary(Op::FSqrt, type, a);
  case id::fmuladd:
    return dag_.binary(Op::FAdd, operands[2], dag_.binary(Op::FMul, a, operands[1]));
  case id::copysign: {
    const std::uint64_t magnitude = lowBits(a.bits() - 1);
    const Value sign = dag_.binary(Op::And, asInteger(operands[1]), ~magnitude);
    return fromInteger(dag_.binary(Op::Or, sign, dag_.binary(Op::And, asInteger(a), magnitude)),
                       type);
  }
  case id::is_fpclass:
    return classTest(a, operands[1].constant());
  case id::powi:
    return libraryCall(single ? "__powisf2" : "__powidf2", operands, type);
  default:
    break;
  }
  const char* name = libraryName(intrinsic);
  return name == nullptr ? Value()
                         : libraryCall(std::string(name) + (single ? "f" : ""), operands, type);
}

/// Each class is a range of bit patterns; the NaNs are taken without their sign.
Value Builder::classTest(Value value, unsigned classes) {
  const unsigned bits = value.bits();
  const std::uint64_t sign = std::uint64_t{1} << (bits - 1);
  const std::uint64_t leastNormal = std::uint64_t{1} << (bits == 32 ? 23 : 52);
  const std::uint64_t infinity = sign - leastNormal;
  const std::uint64_t quiet = infinity + leastNormal / 2;
  using Range = std::pair<std::uint64_t, std::uint64_t>;
  const std::array<Range, 10> ranges = {{{infinity + 1, quiet - 1},
                                         {quiet, sign - 1},
                                         {sign + infinity, sign + infinity},
                                         {sign + leastNormal, sign + infinity - 1},
                                         {sign + 1, sign + leastNormal - 1},
                                         {sign, sign},
                                         {0, 0},
                                         {1, leastNormal - 1},
                                         {leastNormal, infinity - 1},
                                         {infinity, infinity}}};
  const Value pattern = asInteger(value);
  Value result = dag_.constant(dag_.booleanType, 0);
  for (unsigned i = 0; i < ranges.size(); ++i) {
    if ((classes >> i & 1) == 0)
      continue;
    const auto [least, most] = ranges.at(i);
    const Value tested = i < 2 ? dag_.binary(Op::And, pattern, sign - 1) : pattern;
    result =
        dag_.binary(Op::Or, result,
                    dag_.compare(Relation::Ule, dag_.binary(Op::Sub, tested, least), most - least));
  }
  return result;
}

} // namespace nj::dag
