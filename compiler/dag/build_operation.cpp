// Instructions and constant expressions, other than calls and terminators.

#include "compiler/dag/builder.h"

#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/Operator.h>

namespace nj::dag {
namespace {

using Ir = llvm::Instruction;

static_assert(llvm::CmpInst::FCMP_OEQ == +outcome::Equal &&
              llvm::CmpInst::FCMP_OGT == +outcome::Greater &&
              llvm::CmpInst::FCMP_OLT == +outcome::Less &&
              llvm::CmpInst::FCMP_UNO == +outcome::Unordered);

/// What operation() knows besides binary operators, casts and those with cases of their own.
constexpr unsigned otherOpcodes[] = {Ir::GetElementPtr, Ir::ICmp,          Ir::FCmp,
                                     Ir::Select,        Ir::FNeg,          Ir::Freeze,
                                     Ir::ShuffleVector, Ir::InsertElement, Ir::ExtractElement};

bool isComparison(Value value) {
  return value.is(Op::Compare) || value.is(Op::FloatCompare);
}

/// `index` as another value plus a constant, if nothing else needs the sum.
std::pair<const llvm::Value*, std::int64_t>
peelConstant(const llvm::Value* index, const llvm::BasicBlock* block, unsigned wordBits) {
  const auto* sum = llvm::dyn_cast<llvm::BinaryOperator>(index);
  if (sum == nullptr || sum->getParent() != block || !sum->hasOneUse() ||
      !sum->getType()->isIntegerTy(wordBits))
    return {index, 0};
  const auto* disjoint = llvm::dyn_cast<llvm::PossiblyDisjointInst>(sum);
  const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(sum->getOperand(1));
  if (constant == nullptr ||
      (sum->getOpcode() != Ir::Add && (disjoint == nullptr || !disjoint->isDisjoint())))
    return {index, 0};
  return {sum->getOperand(0), constant->getSExtValue()};
}

} // namespace

std::optional<Op> binaryOp(unsigned opcode) {
  switch (opcode) {
    // clang-format off
  case Ir::Add: return Op::Add;
  case Ir::Sub: return Op::Sub;
  case Ir::Mul: return Op::Mul;
  case Ir::UDiv: return Op::UDiv;
  case Ir::SDiv: return Op::SDiv;
  case Ir::URem: return Op::URem;
  case Ir::SRem: return Op::SRem;
  case Ir::And: return Op::And;
  case Ir::Or: return Op::Or;
  case Ir::Xor: return Op::Xor;
  case Ir::Shl: return Op::Shl;
  case Ir::LShr: return Op::LShr;
  case Ir::AShr: return Op::AShr;
  case Ir::FAdd: return Op::FAdd;
  case Ir::FSub: return Op::FSub;
  case Ir::FMul: return Op::FMul;
  case Ir::FDiv: return Op::FDiv;
  default: return std::nullopt;
    // clang-format on
  }
}

Relation relationOf(llvm::CmpInst::Predicate predicate) {
  using enum Relation;
  constexpr std::array relations = {Eq, Ne, Ugt, Uge, Ult, Ule, Sgt, Sge, Slt, Sle};
  return relations.at(predicate - llvm::CmpInst::FIRST_ICMP_PREDICATE);
}

Scalars Builder::operation(const llvm::User& user, unsigned opcode) {
  switch (opcode) {
  case Ir::Load: {
    const auto& read = llvm::cast<llvm::LoadInst>(user);
    return load(read.getType(), scalar(read.getPointerOperand()), read.getAlign().value(),
                !read.isSimple());
  }
  case Ir::Store: {
    const auto& write = llvm::cast<llvm::StoreInst>(user);
    const Scalars parts = scalars(write.getValueOperand());
    store(write.getValueOperand()->getType(), parts, scalar(write.getPointerOperand()),
          write.getAlign().value(), !write.isSimple());
    return {};
  }
  case Ir::Call:
    return call(llvm::cast<llvm::CallInst>(user));
  case Ir::Alloca:
    return {allocate(llvm::cast<llvm::AllocaInst>(user))};
  case Ir::Fence:
    dag_.effect(llvm::cast<llvm::FenceInst>(user).getSyncScopeID() == llvm::SyncScope::SingleThread
                    ? Op::Opaque
                    : Op::Fence);
    return {};
  case Ir::AtomicRMW:
  case Ir::AtomicCmpXchg:
    return atomic(llvm::cast<Ir>(user));
  case Ir::ExtractValue:
  case Ir::InsertValue:
    return aggregateOperation(user, opcode);
  default:
    break;
  }
  if (!Ir::isBinaryOp(opcode) && !Ir::isCast(opcode) && !llvm::is_contained(otherOpcodes, opcode))
    throw Unsupported(std::string("the instruction ") + Ir::getOpcodeName(opcode));

  llvm::Type* type = user.getType();
  if (type->isVectorTy() || type->isAggregateType() ||
      user.getOperand(0)->getType()->isVectorTy()) {
    const Scalars parts = lowering_.tables.vectorClass ? wholeVectors(user, opcode) : Scalars();
    return !parts.empty() ? parts : fromLanes(type, laneByLane(user, opcode));
  }
  if (opcode == Ir::GetElementPtr || opcode == Ir::BitCast)
    return laneByLane(user, opcode);
  const unsigned count = user.getNumOperands();
  std::array<Value, 3> operands;
  for (unsigned i = 0; i < count; ++i)
    operands.at(i) = scalar(user.getOperand(i));
  return {lane(user, opcode, scalarType(type), {operands.data(), count})};
}

Scalars Builder::laneByLane(const llvm::User& user, unsigned opcode) {
  if (opcode == Ir::GetElementPtr)
    return elementAddresses(user);
  if (opcode == Ir::BitCast)
    return bitcast(user);
  if (opcode == Ir::ExtractElement || opcode == Ir::InsertElement || opcode == Ir::ShuffleVector)
    return vectorOperation(user, opcode);
  const unsigned count = user.getNumOperands();
  std::array<Scalars, 3> inputs;
  for (unsigned i = 0; i < count; ++i)
    inputs.at(i) = lanesOf(user.getOperand(i));
  std::array<Value, 3> operands;
  Scalars results;
  for (const Leaf& leaf : leavesOf(user.getType(), true)) {
    // A select may have one condition for all.
    for (unsigned i = 0; i < count; ++i)
      operands.at(i) = inputs.at(i)[inputs.at(i).size() == 1 ? 0 : results.size()];
    results.push_back(lane(user, opcode, leaf.type, {operands.data(), count}));
  }
  return results;
}

Value Builder::lane(const llvm::User& user, unsigned opcode, Type type, Operands operands) {
  const Value first = operands[0];
  // As a sum, it can be part of an address.
  if (const auto* disjoint = llvm::dyn_cast<llvm::PossiblyDisjointInst>(&user);
      disjoint != nullptr && disjoint->isDisjoint() && type == word_ && operands[1].isConstant() &&
      llvm::any_of(user.users(), llvm::IsaPred<llvm::GetElementPtrInst>))
    return dag_.binary(Op::Add, first, operands[1]);
  if (opcode == Ir::Or)
    return merger_.load(dag_.binary(Op::Or, first, operands[1]));
  if (const std::optional<Op> op = binaryOp(opcode))
    return type.isFloat() ? floatBinary(*op, first, operands[1])
                          : dag_.binary(*op, first, operands[1]);
  switch (opcode) {
  case Ir::ICmp:
    return dag_.compare(relationOf(llvm::cast<llvm::CmpInst>(user).getPredicate()), first,
                        operands[1]);
  case Ir::FCmp:
    return floatCompare(llvm::cast<llvm::CmpInst>(user).getPredicate(), first, operands[1]);
  case Ir::Select:
    return choose(user, first, operands[1], operands[2]);
  case Ir::FRem:
    return mathsCall("fmod", operands, type);
  case Ir::FNeg:
    return floatUnary(Op::FNeg, first);
  case Ir::Freeze:
    return dag_.unary(Op::Freeze, type, first);
  case Ir::FPExt:
  case Ir::FPTrunc:
    return convert(Op::FloatResize, type, first);
  case Ir::SIToFP:
    return convert(Op::SignedToFloat, type, first);
  case Ir::UIToFP:
    return convert(Op::UnsignedToFloat, type, first);
  case Ir::FPToSI:
    return convert(Op::FloatToSigned, type, first);
  case Ir::FPToUI:
    return convert(Op::FloatToUnsigned, type, first);
  case Ir::ZExt:
    return dag_.resize(first, type,
                       lowering_.tables.prefersSignExtension && 2 * first.bits() == word_.bits() &&
                           llvm::cast<Ir>(user).hasNonNeg());
  default: // The casts between integers and pointers.
    return dag_.resize(first, type, opcode == Ir::SExt);
  }
}

/// Where there are flags, a choice by two comparisons is made in two steps, so that neither needs a
/// register.
Value Builder::choose(const llvm::User& select, Value condition, Value ifTrue, Value ifFalse) {
  const bool isJunction = condition.is(Op::And) || condition.is(Op::Or);
  if (!isJunction || !lowering_.has(Op::AddFirst, word_) || ifTrue.bits() == 1 ||
      registersFor(ifTrue.type()) > 1 || !select.getOperand(0)->hasOneUse() ||
      !std::ranges::all_of(condition->operands(), isComparison))
    return dag_.select(condition, ifTrue, ifFalse);
  // Equalities can share one test of the flags.
  const Relation chained = condition.is(Op::And) ? Relation::Eq : Relation::Ne;
  if (lowering_.tables.repertoire.chainsEqualities &&
      std::ranges::all_of(condition->operands(), [&](Value side) {
        return side.is(Op::Compare) && side->relation() == chained;
      }))
    return dag_.select(condition, ifTrue, ifFalse);
  const Value bySecond = dag_.select(condition[1], ifTrue, ifFalse);
  return condition.is(Op::And) ? dag_.select(condition[0], bySecond, ifFalse)
                               : dag_.select(condition[0], ifTrue, bySecond);
}

Value Builder::asInteger(Value value) {
  return value.type().isFloat() ? dag_.unary(Op::Bitcast, Type::integer(value.bits()), value)
                                : value;
}

Value Builder::fromInteger(Value bits, Type type) {
  const Value exact = dag_.resize(bits, Type::integer(type.bits()));
  return type.isFloat() ? dag_.unary(Op::Bitcast, type, exact) : exact;
}

/// Scalars of one width side by side in one integer, the first lowest.
Value Builder::pack(const Scalars& parts) {
  if (parts.size() == 1)
    return asInteger(parts[0]);
  // By halves, so that a long vector does not make many long shifts.
  const Type whole = Type::integer(parts[0].bits() * parts.size());
  const auto* middle = parts.begin() + parts.size() / 2;
  const Value low = pack({parts.begin(), middle});
  const Value high =
      dag_.binary(Op::Shl, dag_.resize(pack({middle, parts.end()}), whole), low.bits());
  return dag_.binary(Op::Or, dag_.resize(low, whole), high);
}

Scalars Builder::unpack(Value bits, const Leaves& leaves) {
  Scalars parts;
  for (const Leaf& leaf : leaves)
    parts.push_back(fromInteger(
        leaf.bitOffset == 0 ? bits : dag_.binary(Op::LShr, bits, leaf.bitOffset), leaf.type));
  return parts;
}

Scalars Builder::bitcast(const llvm::User& user) {
  Scalars parts = lanesOf(user.getOperand(0));
  const Leaves leaves = leavesOf(user.getType(), true);
  if (parts.size() != leaves.size())
    return unpack(pack(parts), leaves);
  for (Value& part : parts)
    if (part.type() != leaves[0].type)
      part = fromInteger(asInteger(part), leaves[0].type);
  return parts;
}

Scalars Builder::elementAddresses(const llvm::User& user) {
  Scalars addresses = lanesOf(user.getOperand(0));
  if (const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(user.getType()))
    addresses.resize(vector->getNumElements(), addresses[0]);
  // The constant part is added last, where a load or store can take it.
  std::uint64_t offset = 0;
  for (auto step = llvm::gep_type_begin(user); step != llvm::gep_type_end(user); ++step) {
    if (llvm::StructType* structure = step.getStructTypeOrNull()) {
      const std::uint64_t field =
          llvm::cast<llvm::Constant>(step.getOperand())->getUniqueInteger().getZExtValue();
      offset += layout_.getStructLayout(structure)->getElementOffset(field);
      continue;
    }
    const llvm::TypeSize size = step.getSequentialElementStride(layout_);
    if (size.isScalable())
      throw Unsupported("a scalable vector");
    const std::uint64_t stride = size.getFixedValue();
    if (const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(step.getOperand())) {
      offset += constant->getValue().sextOrTrunc(64).getZExtValue() * stride;
      continue;
    }
    const auto [index, addend] = peelConstant(step.getOperand(), source_, word_.bits());
    offset += addend * stride;
    const Scalars indices = lanesOf(index);
    for (std::size_t i = 0; i < addresses.size(); ++i) {
      const Value wide = dag_.resize(indices[indices.size() == 1 ? 0 : i], word_, true);
      addresses[i] = dag_.binary(Op::Add, addresses[i],
                                 stride == 1 ? wide : dag_.binary(Op::Mul, wide, stride));
    }
  }
  if (offset != 0)
    for (Value& address : addresses)
      address = offsetBy(address, offset);
  return addresses;
}

Scalars Builder::vectorOperation(const llvm::User& user, unsigned opcode) {
  Scalars lanes = lanesOf(user.getOperand(0));
  if (opcode == Ir::ShuffleVector) {
    lanes.append(lanesOf(user.getOperand(1)));
    const auto* instruction = llvm::dyn_cast<llvm::ShuffleVectorInst>(&user);
    Scalars chosen;
    for (const int index : instruction != nullptr
                               ? instruction->getShuffleMask()
                               : llvm::cast<llvm::ConstantExpr>(user).getShuffleMask())
      chosen.push_back(lanes[std::max(index, 0)]);
    return chosen;
  }
  const bool inserts = opcode == Ir::InsertElement;
  const Value element = inserts ? scalar(user.getOperand(1)) : Value();
  const Value index = dag_.resize(scalar(user.getOperand(inserts ? 2 : 1)), word_);
  Value extracted = lanes[0];
  for (std::size_t i = 0; i < lanes.size(); ++i) {
    if (index.isConstant() && !index.isConstant(i))
      continue;
    const Value isThis = dag_.compare(Relation::Eq, index, i);
    if (inserts)
      lanes[i] = dag_.select(isThis, element, lanes[i]);
    else
      extracted = dag_.select(isThis, lanes[i], extracted);
  }
  return inserts ? lanes : Scalars{extracted};
}

Scalars Builder::aggregateOperation(const llvm::User& user, unsigned opcode) {
  const bool inserts = opcode == Ir::InsertValue;
  llvm::Type* type = user.getOperand(0)->getType();
  std::size_t first = 0;
  for (const unsigned index : inserts ? llvm::cast<llvm::InsertValueInst>(user).getIndices()
                                      : llvm::cast<llvm::ExtractValueInst>(user).getIndices()) {
    if (type->isArrayTy()) {
      type = type->getArrayElementType();
      first += index * leavesOf(type).size();
      continue;
    }
    for (unsigned i = 0; i < index; ++i)
      first += leavesOf(type->getStructElementType(i)).size();
    type = type->getStructElementType(index);
  }
  Scalars parts = scalars(user.getOperand(0));
  if (!inserts)
    return {parts.begin() + first, parts.begin() + first + leavesOf(type).size()};
  std::ranges::copy(scalars(user.getOperand(1)), parts.begin() + first);
  return parts;
}

} // namespace nj::dag
