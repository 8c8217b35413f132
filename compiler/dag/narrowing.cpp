#include "compiler/dag/narrowing.h"

#include "compiler/dag/lane_ranges.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/IntrinsicInst.h>

namespace nj::dag {
namespace {

using Ir = llvm::Instruction;
namespace id = llvm::Intrinsic;

constexpr unsigned mostDepth = 6;

unsigned widthOf(const llvm::Value* vector) {
  return vector->getType()->getScalarSizeInBits();
}

unsigned countOf(const llvm::Value* vector) {
  return llvm::cast<llvm::FixedVectorType>(vector->getType())->getNumElements();
}

unsigned intrinsicOf(const llvm::Value* value) {
  const auto* call = llvm::dyn_cast_if_present<llvm::IntrinsicInst>(value);
  return call != nullptr ? call->getIntrinsicID() : id::not_intrinsic;
}

bool is(const Ir* instruction, unsigned opcode) {
  return instruction != nullptr && instruction->getOpcode() == opcode;
}

/// The number in every lane, taken as signed.
std::optional<std::int64_t> splatOf(const llvm::Value* value) {
  const auto* constant = llvm::dyn_cast<llvm::Constant>(value);
  const auto* lane =
      llvm::dyn_cast_if_present<llvm::ConstantInt>(constant ? constant->getSplatValue() : nullptr);
  return lane != nullptr ? std::optional(lane->getSExtValue()) : std::nullopt;
}

bool fits(const llvm::Value* value, unsigned bits, bool isSigned) {
  return laneRange(value).fits(bits, isSigned);
}

bool operandsFit(const Ir& instruction, unsigned bits, bool isSigned) {
  return fits(instruction.getOperand(0), bits, isSigned) &&
         fits(instruction.getOperand(1), bits, isSigned);
}

template <typename Make>
Vectors each(Vectors parts, Make make) {
  llvm::transform(parts, parts.begin(), make);
  return parts;
}

} // namespace

Vectors Narrowing::build(const Ir& instruction) {
  const unsigned width = widthOf(&instruction);
  if (instruction.getOpcode() == Ir::Trunc) {
    const Source source = instruction.getOperand(0);
    return (width == 8 || width == 16) && widthOf(source) <= 32 ? low(source, width, 0) : Vectors();
  }
  if (instruction.getOpcode() == Ir::Mul)
    return width == 32 ? product(instruction) : Vectors();
  if (width > 32 ||
      (intrinsicOf(&instruction) != id::abs && !llvm::isa<llvm::MinMaxIntrinsic>(instruction)))
    return {};
  for (unsigned bits = 8; bits < width; bits *= 2)
    if (fits(&instruction, bits, false))
      if (const Vectors parts = compute(instruction, bits, 0); !parts.empty())
        return math_.resize(parts, countOf(&instruction), width, false);
  return {};
}

Vectors Narrowing::product(const Ir& instruction) {
  const bool isSigned = operandsFit(instruction, 16, true);
  if (!isSigned && !operandsFit(instruction, 16, false))
    return {};
  const Vectors left = low(instruction.getOperand(0), 16, 0);
  const Vectors right = low(instruction.getOperand(1), 16, 0);
  const LaneRange range = laneRange(&instruction);
  const bool isShort = range.fits(16, range.low < 0);
  Vectors lows;
  Vectors highs;
  for (const auto& [a, b] : llvm::zip(left, right)) {
    lows.push_back(math_.binary(Op::Mul, a, b));
    if (!isShort)
      highs.push_back(math_.multiplyHigh(isSigned, a, b));
  }
  const unsigned count = countOf(&instruction);
  return isShort ? math_.resize(lows, count, 32, range.low < 0) : math_.join(lows, highs, count);
}

const Ir* Narrowing::inside(Source value) const {
  const auto* instruction = llvm::dyn_cast<Ir>(value);
  return instruction != nullptr && instruction->getParent() == block_ && instruction->hasOneUser()
             ? instruction
             : nullptr;
}

Vectors Narrowing::low(Source value, unsigned bits, unsigned depth) {
  if (Vectors parts = narrowly(value, bits, depth); !parts.empty())
    return parts;
  Vectors parts =
      depth == 0 && widthOf(value) > 2 * bits ? narrowly(value, 2 * bits, depth) : Vectors();
  return truncate(value, parts.empty() ? partsOf_(value) : parts, bits);
}

Vectors Narrowing::truncate(Source value, Vectors parts, unsigned bits) {
  const LaneRange range = laneRange(value);
  for (const bool isSigned : {true, false})
    if (range.fits(bits, isSigned) && math_.canSaturateTo(bits, isSigned))
      return math_.saturateTo(std::move(parts), bits, isSigned);
  return math_.resize(std::move(parts), countOf(value), bits, false);
}

Vectors Narrowing::narrowly(Source value, unsigned bits, unsigned depth) {
  if (const auto* given = llvm::dyn_cast<llvm::Constant>(value))
    return constant(*given, bits);
  const auto* instruction = llvm::dyn_cast<Ir>(value);
  // What comes from another block is most often truncated before the loop.
  if (instruction == nullptr || instruction->getParent() != block_)
    return truncate(value, partsOf_(value), bits);
  if (llvm::isa<llvm::ZExtInst, llvm::SExtInst>(instruction)) {
    const Source source = instruction->getOperand(0);
    if (widthOf(source) != 8 && widthOf(source) != bits)
      return {};
    return math_.resize(partsOf_(source), countOf(value), bits, is(instruction, Ir::SExt));
  }
  return inside(value) != nullptr && depth < mostDepth ? compute(*instruction, bits, depth + 1)
                                                       : Vectors();
}

Vectors Narrowing::constant(const llvm::Constant& value, unsigned bits) {
  const Type type = integerLanes(bits);
  llvm::SmallVector<Value, 16> lanes;
  for (unsigned i = 0; i < countOf(&value); ++i) {
    const auto* lane = llvm::dyn_cast_if_present<llvm::ConstantInt>(value.getAggregateElement(i));
    if (lane == nullptr)
      return {};
    lanes.push_back(dag_.constant(type.lane(), lane->getZExtValue() & lowBits(bits)));
  }
  Vectors parts;
  for (std::size_t first = 0; first < lanes.size(); first += type.lanes())
    parts.push_back(
        math_.build(type, llvm::ArrayRef(lanes).drop_front(first).take_front(type.lanes())));
  return parts;
}

Vectors Narrowing::combine(Source left, Source right, unsigned bits, unsigned depth,
                           llvm::function_ref<Value(Value, Value)> make) {
  Vectors first = narrowly(left, bits, depth);
  Vectors second = left == right ? first : narrowly(right, bits, depth);
  // A constant alone is no reason: it is as cheap in wide lanes.
  if ((first.empty() && (second.empty() || llvm::isa<llvm::Constant>(right))) ||
      (second.empty() && llvm::isa<llvm::Constant>(left)))
    return {};
  if (first.empty())
    first = truncate(left, partsOf_(left), bits);
  if (second.empty())
    second = truncate(right, partsOf_(right), bits);
  for (auto&& [a, b] : llvm::zip(first, second))
    a = make(a, b);
  return first;
}

Vectors Narrowing::compute(const Ir& instruction, unsigned bits, unsigned depth) {
  const auto plain = [&](Op op) {
    return combine(instruction.getOperand(0), instruction.getOperand(1), bits, depth,
                   [&](Value a, Value b) { return math_.binary(op, a, b); });
  };
  switch (instruction.getOpcode()) {
  case Ir::Add:
    return plain(Op::Add);
  case Ir::Sub:
    return plain(Op::Sub);
  case Ir::Mul:
    return plain(Op::Mul);
  case Ir::And:
    return plain(Op::And);
  case Ir::Or:
    return plain(Op::Or);
  case Ir::Xor:
    return plain(Op::Xor);
  case Ir::Shl: {
    const std::int64_t amount = splatOf(instruction.getOperand(1)).value_or(-1);
    if (amount < 0 || amount >= bits)
      return {};
    return each(narrowly(instruction.getOperand(0), bits, depth), [&](Value part) {
      return math_.shift(Op::Shl, part, static_cast<unsigned>(amount));
    });
  }
  case Ir::LShr:
  case Ir::AShr:
    return shiftDown(instruction, bits, depth);
  case Ir::Call:
    return intrinsic(instruction, bits, depth);
  default:
    return {};
  }
}

Vectors Narrowing::shiftDown(const Ir& shift, unsigned bits, unsigned depth) {
  const Source source = shift.getOperand(0);
  const std::int64_t given = splatOf(shift.getOperand(1)).value_or(-1);
  // The two kinds of shift then agree in the bits that are wanted.
  if (given < 0 || given + bits > widthOf(source))
    return {};
  const auto amount = static_cast<unsigned>(given);
  const auto shifted = [&](const Vectors& parts, bool isSigned) {
    return each(parts, [&](Value part) {
      return math_.shift(isSigned ? Op::AShr : Op::LShr, part, amount);
    });
  };
  const Ir* inner = inside(source);
  for (const bool isSigned : {false, true}) {
    if (amount < bits && fits(source, bits, isSigned))
      return shifted(narrowly(source, bits, depth), isSigned);
    if (amount == 16 && bits == 16 && is(inner, Ir::Mul) && operandsFit(*inner, bits, isSigned))
      return combine(inner->getOperand(0), inner->getOperand(1), bits, depth,
                     [&](Value a, Value b) { return math_.multiplyHigh(isSigned, a, b); });
  }
  if (Vectors half = amount == 1 ? halfOfSum(source, bits, depth) : Vectors(); !half.empty())
    return half;
  // The top of a lane, with its sign, is in the range that narrowing leaves as it is.
  if (amount == bits && widthOf(source) > 2 * bits)
    if (const Vectors twice = narrowly(source, 2 * bits, depth); !twice.empty())
      return math_.saturateTo(shifted(twice, true), bits, true);
  return amount + bits == widthOf(source)
             ? math_.saturateTo(shifted(partsOf_(source), true), bits, true)
             : Vectors();
}

/// Of two unsigned numbers and perhaps 1, in any order.
Vectors Narrowing::halfOfSum(Source sum, unsigned bits, unsigned depth) {
  llvm::SmallVector<Source, 3> terms = {sum};
  for (std::size_t i = 0; i < terms.size() && terms.size() < 3;) {
    if (const Ir* inner = inside(terms[i]); is(inner, Ir::Add)) {
      terms[i] = inner->getOperand(0);
      terms.push_back(inner->getOperand(1));
    } else {
      ++i;
    }
  }
  auto* one = llvm::find_if(terms, [](Source term) { return splatOf(term) == 1; });
  const bool roundsUp = terms.size() == 3 && one != terms.end();
  if (roundsUp)
    terms.erase(one);
  if (terms.size() != 2 || !fits(terms[0], bits, false) || !fits(terms[1], bits, false))
    return {};
  return combine(terms[0], terms[1], bits, depth,
                 [&](Value a, Value b) { return math_.average(a, b, roundsUp); });
}

/// A minimum of a maximum, or the reverse, with the limits of a narrow type.
Vectors Narrowing::clamp(const Ir& outer, unsigned bits, unsigned depth) {
  Source value = &outer;
  std::optional<std::int64_t> lowest;
  std::optional<std::int64_t> highest;
  for (const Ir* step = &outer; step != nullptr; step = inside(value)) {
    const unsigned kind = intrinsicOf(step);
    const bool isMinimum =
        kind == id::smin || (kind == id::umin && laneRange(step->getOperand(0)).low >= 0 &&
                             laneRange(step->getOperand(1)).low >= 0);
    std::optional<std::int64_t>& limit = isMinimum ? highest : lowest;
    if ((!isMinimum && kind != id::smax) || limit || !splatOf(step->getOperand(1)))
      break;
    limit = splatOf(step->getOperand(1));
    value = step->getOperand(0);
  }
  const LaneRange range = laneRange(value);
  for (const bool isSigned : {true, false}) {
    const LaneRange limits = LaneRange::of(bits, isSigned);
    if (value == &outer || (lowest ? *lowest != limits.low : range.low < limits.low) ||
        (highest ? *highest != limits.high : range.high > limits.high))
      continue;
    if (const Ir* inner = inside(value);
        (is(inner, Ir::Add) || is(inner, Ir::Sub)) && operandsFit(*inner, bits, isSigned))
      return combine(
          inner->getOperand(0), inner->getOperand(1), bits, depth, [&](Value a, Value b) {
            return math_.saturate(is(inner, Ir::Add) ? Op::Add : Op::Sub, isSigned, a, b);
          });
    if (!math_.canSaturateTo(bits, isSigned))
      continue;
    const Vectors shorts = bits == 8 && widthOf(value) == 32 && range.fits(16, true)
                               ? narrowly(value, 16, depth)
                               : Vectors();
    return math_.saturateTo(shorts.empty() ? partsOf_(value) : shorts, bits, isSigned);
  }
  return {};
}

Vectors Narrowing::intrinsic(const Ir& call, unsigned bits, unsigned depth) {
  const unsigned kind = intrinsicOf(&call);
  const auto lead = [&](Value a, Value b) { return math_.saturate(Op::Sub, false, a, b); };
  if (kind == id::abs) {
    const Ir* difference = inside(call.getOperand(0));
    if (!is(difference, Ir::Sub) || !operandsFit(*difference, bits, false))
      return {};
    return combine(difference->getOperand(0), difference->getOperand(1), bits, depth,
                   [&](Value a, Value b) {
                     const Value first = lead(a, b);
                     return math_.binary(Op::Or, first, lead(b, a));
                   });
  }
  if (kind == id::usub_sat && fits(call.getOperand(0), bits, false)) {
    Vectors parts = narrowly(call.getOperand(0), bits, depth);
    const Vectors limited = each(partsOf_(call.getOperand(1)), [&](Value part) {
      return math_.extreme(Relation::Ult, part, math_.splat(part.type(), lowBits(bits)));
    });
    for (auto&& [a, b] : llvm::zip(parts, math_.resize(limited, countOf(&call), bits, false)))
      a = lead(a, b);
    return parts;
  }
  const auto* extreme = llvm::dyn_cast<llvm::MinMaxIntrinsic>(&call);
  if (extreme == nullptr)
    return {};
  if (Vectors clamped = clamp(call, bits, depth); !clamped.empty())
    return clamped;
  // Extension with the sign keeps both orders, and with zeros it makes them agree.
  const bool isUnsigned = operandsFit(call, bits, false);
  if (!isUnsigned && !operandsFit(call, bits, true))
    return {};
  const Relation least = extreme->isSigned() && !isUnsigned ? Relation::Slt : Relation::Ult;
  const Relation relation = kind == id::smin || kind == id::umin ? least : mirrored(least);
  return combine(call.getOperand(0), call.getOperand(1), bits, depth,
                 [&](Value a, Value b) { return math_.extreme(relation, a, b); });
}

} // namespace nj::dag
