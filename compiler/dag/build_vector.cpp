// Instructions on vectors, for a target that has them. What is not handled here goes lane by lane.
//
// A vector of i1 is a mask. Between blocks and functions its lanes are as wide as fills one
// register; within a block it is also remembered in the width that it was computed in.

#include "compiler/dag/builder.h"
#include "compiler/dag/narrowing.h"

namespace nj::dag {
namespace {

using Ir = llvm::Instruction;

unsigned countOf(const llvm::Value* vector) {
  return llvm::cast<llvm::FixedVectorType>(vector->getType())->getNumElements();
}

bool isMask(const llvm::Value* vector) {
  return vector->getType()->isVectorTy() && vector->getType()->getScalarType()->isIntegerTy(1);
}

/// Applies `make` to each pair of parts. Empty if it gives nothing for one.
template <typename Make>
Scalars pairwise(const Scalars& left, const Scalars& right, Make make) {
  Scalars results;
  for (const auto& [a, b] : llvm::zip(left, right))
    if (!results.emplace_back(make(a, b)))
      return {};
  return results;
}

} // namespace

std::optional<Type> Builder::vectorTypeOf(const llvm::Type* type) const {
  const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type);
  if (vector == nullptr || !lowering_.tables.vectorClass || vector->getNumElements() == 1)
    return std::nullopt;
  const Type lane = scalarType(vector->getElementType());
  if (lane.bits() == 1)
    return integerLanes(std::max(vectorBits / std::bit_ceil(vector->getNumElements()), 8U));
  if (lane.bits() < 8 || lane.bits() > 64 || !std::has_single_bit(lane.bits()))
    return std::nullopt;
  return Type::vector(lane);
}

Scalars Builder::lanesOf(llvm::Type* type, const Scalars& parts) {
  if (llvm::none_of(parts, [](Value part) { return part.type().isVector(); }))
    return parts;
  Scalars lanes;
  for (const auto& [leaf, part] : llvm::zip(leavesOf(type), parts)) {
    for (unsigned i = 0; i < leaf.lanes; ++i) {
      const Value lane = leaf.type.isVector() ? vectors_.lane(part, i) : part;
      lanes.push_back(leaf.isMask ? dag_.resize(lane, dag_.booleanType) : lane);
    }
  }
  return lanes;
}

Scalars Builder::fromLanes(llvm::Type* type, const Scalars& lanes) {
  if (!lowering_.tables.vectorClass || !(type->isVectorTy() || type->isAggregateType()))
    return lanes;
  Scalars parts;
  const Value* next = lanes.begin();
  for (const Leaf& leaf : leavesOf(type)) {
    Scalars own(next, next + leaf.lanes);
    next += leaf.lanes;
    if (leaf.isMask)
      for (Value& lane : own)
        lane = dag_.resize(lane, leaf.type.lane(), true);
    parts.push_back(leaf.type.isVector() ? vectors_.build(leaf.type, own) : own[0]);
  }
  return parts;
}

Scalars Builder::maskOf(const llvm::Value* mask, unsigned bits) {
  const auto found = masks_.find(mask);
  const Scalars parts = found != masks_.end() ? found->second : scalars(mask);
  return bits == 0 ? parts : vectors_.resizeMask(parts, countOf(mask), bits);
}

Scalars Builder::rememberMask(const llvm::Value& mask, const Scalars& parts) {
  masks_[&mask] = parts;
  return maskOf(&mask, laneBits(leavesOf(mask.getType())[0].type));
}

Value Builder::maskBits(const llvm::Value* mask) {
  const unsigned count = countOf(mask);
  Scalars parts = maskOf(mask);
  if (parts.size() > 1)
    parts = maskOf(mask, count > 4 ? 8 : 32);
  const Type part = Type::integer(parts[0].type().lanes());
  for (Value& each : parts)
    each = dag_.resize(vectors_.maskBits(each), part);
  return dag_.resize(pack(parts), Type::integer(count));
}

Scalars Builder::wholeVectors(const llvm::User& user, unsigned opcode) {
  const llvm::Value* first = user.getOperand(0);
  if (opcode == Ir::BitCast)
    return vectorBitcast(user);
  if (opcode == Ir::ExtractElement) {
    const auto* index = llvm::dyn_cast<llvm::ConstantInt>(user.getOperand(1));
    if (index == nullptr || !vectorTypeOf(first->getType()) || index->uge(countOf(first)))
      return {};
    if (isMask(first))
      return {dag_.resize(dag_.binary(Op::LShr, maskBits(first), index->getZExtValue()),
                          dag_.booleanType)};
    const Scalars parts = scalars(first);
    const unsigned lanes = parts[0].type().lanes();
    return {vectors_.lane(parts[index->getZExtValue() / lanes], index->getZExtValue() % lanes)};
  }
  if (!vectorTypeOf(user.getType()) ||
      (first->getType()->isVectorTy() && !vectorTypeOf(first->getType())))
    return {};
  if (Scalars parts = inNarrowLanes(user); !parts.empty())
    return parts;
  switch (opcode) {
  case Ir::ShuffleVector:
    return shuffle(user);
  case Ir::InsertElement:
    return insertLane(user);
  case Ir::Select:
    return selectLanes(user);
  case Ir::Freeze:
    return isMask(first) ? rememberMask(user, maskOf(first)) : scalars(first);
  case Ir::FNeg: {
    const Scalars parts = scalars(first);
    return pairwise(parts, parts, [&](Value a, Value) { return vectors_.changeSign(Op::FNeg, a); });
  }
  case Ir::ICmp:
  case Ir::FCmp: {
    if (isMask(first))
      return {};
    const llvm::CmpInst::Predicate predicate = llvm::cast<llvm::CmpInst>(user).getPredicate();
    const Scalars left = scalars(first);
    return rememberMask(user, pairwise(left, scalars(user.getOperand(1)), [&](Value a, Value b) {
                          return opcode == Ir::ICmp ? vectors_.compare(relationOf(predicate), a, b)
                                                    : vectors_.floatCompare(predicate, a, b);
                        }));
  }
  default:
    return Ir::isCast(opcode)       ? convertLanes(user, opcode)
           : Ir::isBinaryOp(opcode) ? binaryLanes(user, opcode)
                                    : Scalars();
  }
}

Scalars Builder::inNarrowLanes(const llvm::User& user) {
  const auto* instruction = llvm::dyn_cast<Ir>(&user);
  if (instruction == nullptr || !user.getType()->isIntOrIntVectorTy())
    return {};
  const auto partsOf = [&](const llvm::Value* vector) { return scalars(vector); };
  return Narrowing(dag_, vectors_, source_, partsOf).build(*instruction);
}

Scalars Builder::binaryLanes(const llvm::User& user, unsigned opcode) {
  const std::optional<Op> op = binaryOp(opcode);
  const llvm::Value* second = user.getOperand(1);
  const auto plain = [&](Value a, Value b) { return vectors_.binary(*op, a, b); };
  if (!op || (isMask(&user) && !Ir::isBitwiseLogicOp(opcode)))
    return {};
  if (isMask(&user)) {
    const Scalars left = maskOf(user.getOperand(0));
    if (const auto* constant = llvm::dyn_cast<llvm::Constant>(second);
        constant != nullptr && constant->isAllOnesValue())
      return rememberMask(
          user, pairwise(left, Scalars(left.size(), vectors_.splat(left[0].type(), ~0ULL)), plain));
    return rememberMask(user, pairwise(left, maskOf(second, laneBits(left[0].type())), plain));
  }
  const Scalars left = scalars(user.getOperand(0));
  const auto* shuffled = llvm::dyn_cast<llvm::ShuffleVectorInst>(second);
  const bool isSplat = shuffled != nullptr && llvm::all_of(shuffled->getShuffleMask(),
                                                           [](int index) { return index == 0; });
  return pairwise(left, scalars(second), [&](Value a, Value b) {
    const std::optional<std::uint64_t> constant = VectorMath::constantSplat(b);
    if (Ir::isIntDivRem(opcode))
      return constant ? vectors_.divide(*op, a, *constant) : Value();
    if (!Ir::isShift(opcode))
      return plain(a, b);
    if (constant || isSplat)
      return vectors_.shift(*op, a, dag_.resize(vectors_.lane(b, 0), Type::integer(32)));
    return vectors_.shiftEach(*op, a, b);
  });
}

Scalars Builder::selectLanes(const llvm::User& user) {
  const llvm::Value* condition = user.getOperand(0);
  const bool ofMasks = isMask(&user);
  const unsigned bits = laneBits(
      (ofMasks && isMask(condition) ? maskOf(condition) : scalars(user.getOperand(1)))[0].type());
  const auto arm = [&](unsigned index) {
    return ofMasks ? maskOf(user.getOperand(index), bits) : scalars(user.getOperand(index));
  };
  Scalars results = arm(1);
  const Scalars others = arm(2);
  const Scalars masks =
      isMask(condition)
          ? maskOf(condition, bits)
          : Scalars(results.size(),
                    vectors_.splat(dag_.resize(scalar(condition), Type::integer(32), true)));
  for (std::size_t i = 0; i < results.size(); ++i)
    results[i] = vectors_.select(masks[i], results[i], others[i]);
  return ofMasks ? rememberMask(user, results) : results;
}

Scalars Builder::shuffle(const llvm::User& user) {
  const auto* instruction = llvm::dyn_cast<llvm::ShuffleVectorInst>(&user);
  const llvm::ArrayRef<int> all = instruction != nullptr
                                      ? instruction->getShuffleMask()
                                      : llvm::cast<llvm::ConstantExpr>(user).getShuffleMask();
  const bool ofMasks = isMask(&user);
  Scalars sources = ofMasks ? maskOf(user.getOperand(0)) : scalars(user.getOperand(0));
  const Type type = sources[0].type();
  const auto lanes = static_cast<int>(type.lanes());
  const auto count = static_cast<int>(countOf(user.getOperand(0)));
  const int unused = static_cast<int>(sources.size()) * lanes - count;
  sources.append(ofMasks ? maskOf(user.getOperand(1), laneBits(type))
                         : scalars(user.getOperand(1)));

  Scalars results;
  for (std::size_t start = 0; start < all.size(); start += lanes) {
    llvm::SmallVector<int, 16> wanted(all.drop_front(start).take_front(lanes));
    llvm::SmallVector<int, 4> needed;
    for (int& index : wanted) {
      index += index >= count ? unused : 0;
      if (index >= 0 && !llvm::is_contained(needed, index / lanes))
        needed.push_back(index / lanes);
    }
    // The first two sources at once, and then each further one into the result so far.
    Value result = sources[needed.empty() ? 0 : needed[0]];
    llvm::SmallVector<int, 16> indices(wanted.size(), -1);
    for (std::size_t n = 0; n < needed.size(); ++n) {
      for (std::size_t i = 0; i < wanted.size(); ++i)
        if (wanted[i] >= 0 && wanted[i] / lanes == needed[n])
          indices[i] = wanted[i] % lanes + (n == 0 ? 0 : lanes);
      if (n == 0 && needed.size() > 1)
        continue;
      result = vectors_.shuffle(result, sources[needed[n]], indices);
      for (std::size_t i = 0; i < indices.size(); ++i)
        indices[i] = indices[i] < 0 ? -1 : static_cast<int>(i);
    }
    results.push_back(result);
  }
  return ofMasks ? rememberMask(user, results) : results;
}

/// Looks back along a chain of insertions, since a register is best made of all its lanes at once.
Scalars Builder::insertLane(const llvm::User& user) {
  const unsigned count = countOf(&user);
  const auto indexOf = [&](const llvm::User* insertion) -> std::optional<unsigned> {
    const auto* index = llvm::dyn_cast<llvm::ConstantInt>(insertion->getOperand(2));
    return index != nullptr && !index->uge(count) ? std::optional(index->getZExtValue())
                                                  : std::nullopt;
  };
  const std::optional<unsigned> index = indexOf(&user);
  if (!index)
    return {};
  Scalars parts = scalars(user.getOperand(0));
  const Type type = parts[0].type();
  const unsigned first = *index / type.lanes() * type.lanes();
  Scalars lanes(std::min(type.lanes(), count - first));
  const auto laneOf = [&](const llvm::Value* element) {
    const Value given = scalar(element);
    return isMask(&user) ? dag_.resize(given, type.lane(), true) : given;
  };
  lanes[*index - first] = laneOf(user.getOperand(1));

  const llvm::Value* base = user.getOperand(0);
  for (unsigned step = 0; step < 2 * type.lanes(); ++step) {
    const auto* earlier = llvm::dyn_cast<llvm::InsertElementInst>(base);
    const std::optional<unsigned> at =
        earlier != nullptr && earlier->getParent() == source_ ? indexOf(earlier) : std::nullopt;
    if (!at)
      break;
    if (*at - first < lanes.size() && !lanes[*at - first])
      lanes[*at - first] = laneOf(earlier->getOperand(1));
    base = earlier->getOperand(0);
  }
  const auto* constant = llvm::dyn_cast<llvm::Constant>(base);
  bool isComplete = true;
  for (unsigned i = 0; i < lanes.size(); ++i) {
    const llvm::Constant* element = constant ? constant->getAggregateElement(first + i) : nullptr;
    isComplete = isComplete && (lanes[i] || element != nullptr);
    if (!lanes[i] && element != nullptr && !llvm::isa<llvm::UndefValue>(element))
      lanes[i] = laneOf(element);
  }
  Value& part = parts[*index / type.lanes()];
  part = isComplete ? vectors_.build(type, lanes)
                    : vectors_.insert(part, lanes[*index - first], *index - first);
  return parts;
}

} // namespace nj::dag
