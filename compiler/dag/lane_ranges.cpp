#include "compiler/dag/lane_ranges.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/IntrinsicInst.h>

#include <algorithm>
#include <optional>

namespace nj::dag {
namespace {

using Ir = llvm::Instruction;
using Found = std::optional<LaneRange>;

constexpr unsigned mostDepth = 7;

LaneRange either(LaneRange a, LaneRange b) {
  return {std::min(a.low, b.low), std::max(a.high, b.high)};
}

Found ofConstant(const llvm::Constant* constant) {
  if (llvm::isa<llvm::PoisonValue>(constant))
    return LaneRange{0, 0};
  if (const auto* number = llvm::dyn_cast<llvm::ConstantInt>(constant))
    return LaneRange{number->getSExtValue(), number->getSExtValue()};
  const auto* type = llvm::dyn_cast<llvm::FixedVectorType>(constant->getType());
  Found all;
  for (unsigned i = 0; type != nullptr && i < type->getNumElements(); ++i) {
    const llvm::Constant* lane = constant->getAggregateElement(i);
    const Found range = lane != nullptr ? ofConstant(lane) : std::nullopt;
    if (!range)
      return std::nullopt;
    all = either(all.value_or(*range), *range);
  }
  return all;
}

Found ofIntrinsic(const llvm::IntrinsicInst& call, unsigned depth) {
  namespace id = llvm::Intrinsic;
  const unsigned intrinsic = call.getIntrinsicID();
  if (intrinsic == id::abs) {
    const LaneRange a = laneRange(call.getOperand(0), depth);
    return LaneRange{0, std::max(-a.low, a.high)};
  }
  if (!llvm::isa<llvm::MinMaxIntrinsic>(call) && intrinsic != id::usub_sat)
    return std::nullopt;
  const LaneRange a = laneRange(call.getOperand(0), depth);
  const LaneRange b = laneRange(call.getOperand(1), depth);
  switch (intrinsic) {
  case id::smin:
    return LaneRange{std::min(a.low, b.low), std::min(a.high, b.high)};
  case id::smax:
    return LaneRange{std::max(a.low, b.low), std::max(a.high, b.high)};
  case id::umin:
    return b.low >= 0 ? LaneRange{0, b.high} : either(a, b);
  case id::umax:
    return either(a, b);
  default:
    return a.low >= 0 ? Found({0, a.high}) : std::nullopt;
  }
}

/// As if no result wrapped round.
Found ofArithmetic(unsigned opcode, LaneRange a, LaneRange b, unsigned bits) {
  const bool isAmount = b.low == b.high && b.low >= 0 && b.low < bits;
  switch (opcode) {
  case Ir::Add:
    return LaneRange{a.low + b.low, a.high + b.high};
  case Ir::Sub:
    return LaneRange{a.low - b.high, a.high - b.low};
  case Ir::Mul: {
    const auto [low, high] =
        std::minmax({a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high});
    return LaneRange{low, high};
  }
  case Ir::And:
    return b.low >= 0 ? Found({0, b.high}) : a.low >= 0 ? Found({0, a.high}) : std::nullopt;
  case Ir::Or:
  case Ir::Xor:
    return a.low >= 0 && b.low >= 0 ? Found({0, a.high + b.high}) : std::nullopt;
  case Ir::Shl:
    return isAmount ? Found({a.low << b.low, a.high << b.low}) : std::nullopt;
  case Ir::LShr:
    a = a.low >= 0 ? a : LaneRange::of(bits, false);
    [[fallthrough]];
  case Ir::AShr:
    return isAmount ? Found({a.low >> b.low, a.high >> b.low}) : std::nullopt;
  default:
    return std::nullopt;
  }
}

Found ofInstruction(const Ir& instruction, unsigned depth) {
  const auto operand = [&](unsigned index) {
    return laneRange(instruction.getOperand(index), depth);
  };
  switch (instruction.getOpcode()) {
  case Ir::ZExt: {
    const LaneRange source = operand(0);
    return source.low >= 0
               ? source
               : LaneRange::of(instruction.getOperand(0)->getType()->getScalarSizeInBits(), false);
  }
  case Ir::SExt:
    return operand(0);
  case Ir::Select:
    return either(operand(1), operand(2));
  case Ir::ShuffleVector:
  case Ir::InsertElement:
    return either(operand(0), operand(1));
  default:
    if (const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction))
      return ofIntrinsic(*call, depth);
    if (!instruction.isBinaryOp())
      return std::nullopt;
    return ofArithmetic(instruction.getOpcode(), operand(0), operand(1),
                        instruction.getType()->getScalarSizeInBits());
  }
}

} // namespace

LaneRange laneRange(const llvm::Value* value, unsigned depth) {
  const unsigned bits = value->getType()->getScalarSizeInBits();
  Found found;
  if (const auto* constant = llvm::dyn_cast<llvm::Constant>(value))
    found = ofConstant(constant);
  else if (const auto* instruction = llvm::dyn_cast<Ir>(value); instruction && depth < mostDepth)
    found = ofInstruction(*instruction, depth + 1);
  return found && found->fits(bits, true) ? *found : LaneRange::of(bits, true);
}

} // namespace nj::dag
