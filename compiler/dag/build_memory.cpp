// Loads, stores, the stack, and block copies.

#include "compiler/dag/builder.h"

#include <llvm/IR/IntrinsicInst.h>

namespace nj::dag {
namespace {

/// Inline copies take a load and a store for each piece, and the library about 25 instructions at
/// least.
constexpr std::size_t mostPieces = 16;
/// Loaded before any is stored, so that they can become one instruction.
constexpr std::size_t piecesAtOnce = 4;

/// A vector whose lanes are not whole bytes.
bool isPacked(const llvm::Type* type) {
  return type->isVectorTy() && type->getScalarSizeInBits() % 8 != 0;
}

/// What a piece of a block is moved in.
Type typeOf(Access access) {
  return access.bits == vectorBits ? Type::vector(Type::integer(64)) : Type::integer(access.bits);
}

std::size_t piecesWorthInlining(const Function& code) {
  return code.optimiseForSize ? piecesAtOnce : mostPieces;
}

} // namespace

Value Builder::loadLeaf(const Leaf& leaf, Value address, Access access) {
  if (!leaf.type.isVector() || (access.bits >= 32 && std::has_single_bit(access.bits)))
    return dag_.load(leaf.type, address, access);
  return vectors_.fromBits(leaf.type, dag_.load(Type::integer(access.bits), address, access));
}

void Builder::storeLeaf(Value value, Value address, Access access) {
  if (value.type().isInteger()) {
    merger_.store(value, address, access);
    return;
  }
  const bool isWhole =
      !value.type().isVector() || (access.bits >= 32 && std::has_single_bit(access.bits));
  dag_.store(isWhole ? value : vectors_.toBits(value, access.bits), address, access);
}

Scalars Builder::load(llvm::Type* type, Value address, std::uint64_t alignment, bool isVolatile) {
  if (isPacked(type)) {
    const Leaves lanes = leavesOf(type, true);
    const unsigned bits = lanes[0].type.bits() * lanes.size();
    const Value packed =
        dag_.load(Type::integer(bits), address, accessAt(0, bits, alignment, isVolatile));
    return fromLanes(type, unpack(packed, lanes));
  }
  Scalars parts;
  for (const Leaf& leaf : leavesOf(type)) {
    if (leaf.bitOffset % 8 != 0 || leaf.isMask)
      throw Unsupported("a load of " + nameOf(type));
    const std::uint64_t offset = leaf.bitOffset / 8;
    parts.push_back(loadLeaf(leaf, offset == 0 ? address : offsetBy(address, offset),
                             accessAt(offset, leaf.bits(), alignment, isVolatile)));
  }
  return parts;
}

void Builder::store(llvm::Type* type, const Scalars& parts, Value address, std::uint64_t alignment,
                    bool isVolatile) {
  if (isPacked(type)) {
    const Value packed = pack(lanesOf(type, parts));
    dag_.store(packed, address, accessAt(0, packed.bits(), alignment, isVolatile));
    return;
  }
  const Value* part = parts.begin();
  for (const Leaf& leaf : leavesOf(type)) {
    if (leaf.bitOffset % 8 != 0 || leaf.isMask)
      throw Unsupported("a store of " + nameOf(type));
    const std::uint64_t offset = leaf.bitOffset / 8;
    storeLeaf(*part++, offset == 0 ? address : offsetBy(address, offset),
              accessAt(offset, leaf.bits(), alignment, isVolatile));
  }
}

/// prepareFunction() has left only those that the target has, and has added their fences.
Scalars Builder::atomic(const llvm::Instruction& instruction) {
  using Update = llvm::AtomicRMWInst;
  constexpr std::pair<Update::BinOp, Op> updates[] = {
      {Update::Xchg, Op::AtomicSwap}, {Update::Add, Op::AtomicAdd}, {Update::Sub, Op::AtomicSub},
      {Update::And, Op::AtomicAnd},   {Update::Or, Op::AtomicOr},   {Update::Xor, Op::AtomicXor},
      {Update::Nand, Op::AtomicNand}};
  const auto* update = llvm::dyn_cast<Update>(&instruction);
  const Op op = update == nullptr ? Op::AtomicCompareSwap
                                  : std::ranges::find(updates, update->getOperation(),
                                                      &std::pair<Update::BinOp, Op>::first)
                                        ->second;
  const Value first = scalar(instruction.getOperand(1));
  const Type part = legalizer_.partOf(first.type());
  Scalars operands = {scalar(instruction.getOperand(0)), dag_.resize(first, part)};
  if (update == nullptr)
    operands.push_back(dag_.resize(scalar(instruction.getOperand(2)), part));
  const Access access = accessAt(0, first.bits(), first.bits() / 8, true);
  const Value old = dag_.resize(
      dag_.effect(op, {&part, 1}, operands, std::bit_cast<std::uint64_t>(access)), first.type());
  if (update != nullptr)
    return {old};
  return {old, dag_.compare(Relation::Eq, old, first)};
}

Value Builder::allocate(const llvm::AllocaInst& alloca) {
  const std::uint64_t element = layout_.getTypeAllocSize(alloca.getAllocatedType());
  const std::uint64_t alignment = alloca.getAlign().value();
  if (alloca.isStaticAlloca()) {
    const std::uint64_t bytes = llvm::SaturatingMultiply(
        element, llvm::cast<llvm::ConstantInt>(alloca.getArraySize())->getLimitedValue());
    if (bytes > INT32_MAX || alignment > INT32_MAX / 2)
      throw Unsupported("a local variable of 2 GiB or more");
    Slot slot{Slot::Kind::Local, static_cast<std::uint32_t>(std::max<std::uint64_t>(bytes, 1)),
              static_cast<std::uint32_t>(alignment)};
    if (&alloca == stackGuard_)
      slot.layer = Slot::Layer::Guard;
    else if (stackGuard_ != nullptr && isBuffer(alloca))
      slot.layer = Slot::Layer::Buffer;
    return dag_.leaf(Op::SlotAddress, word_, code_.frame.addSlot(slot));
  }
  code_.frame.hasDynamicAlloca = true;
  const Value bytes =
      dag_.binary(Op::Mul, dag_.resize(scalar(alloca.getArraySize()), word_), element);
  const Value top = dag_.effect(Op::GetStack, {&word_, 1}, {});
  const Value address = dag_.binary(Op::And, dag_.binary(Op::Sub, top, bytes),
                                    -std::max<std::uint64_t>(alignment, target_.stackAlignment));
  dag_.effect(Op::SetStack, {address});
  return address;
}

std::optional<Builder::Pieces> Builder::blockPieces(std::uint64_t bytes, std::uint64_t alignment,
                                                    std::size_t most) const {
  const bool mayOverlap = lowering_.tables.unaligned == Lowering::Unaligned::All;
  const std::uint64_t widest =
      mayOverlap && lowering_.tables.vectorClass ? vectorBits / 8 : target_.wordBytes;
  Pieces pieces;
  for (std::uint64_t offset = 0; offset < bytes; offset += pieces.back().access.bits / 8) {
    if (pieces.size() == most)
      return std::nullopt;
    const std::uint64_t rest = bytes - offset;
    std::uint64_t size = std::bit_floor(std::min(rest, widest));
    if (mayOverlap && offset != 0 && rest < widest && size != rest) {
      size *= 2;
      offset = bytes - size;
    }
    while (legalizer_.neededAlignment(size) > alignment)
      size /= 2;
    pieces.push_back({offset, accessAt(offset, 8 * size, alignment)});
  }
  return pieces;
}

void Builder::copyInline(Value to, Value from, const Pieces& pieces) {
  for (std::size_t first = 0; first < pieces.size(); first += piecesAtOnce) {
    const auto group = llvm::ArrayRef(pieces).drop_front(first).take_front(piecesAtOnce);
    Scalars values;
    for (const auto& [offset, access] : group)
      values.push_back(dag_.load(typeOf(access), offsetBy(from, offset), access));
    const Value* value = values.begin();
    for (const auto& [offset, access] : group)
      dag_.store(*value++, offsetBy(to, offset), access);
  }
}

void Builder::fillInline(Value to, Value byte, const Pieces& pieces) {
  const Value pattern = dag_.binary(Op::Mul, dag_.resize(byte, word_), ~0ULL / 255);
  for (const auto& [offset, access] : pieces) {
    const Type type = typeOf(access);
    dag_.store(type.isVector() ? vectors_.splat(pattern) : dag_.resize(pattern, type),
               offsetBy(to, offset), access);
  }
}

void Builder::copyMemory(Value to, Value from, std::uint64_t bytes, std::uint64_t alignment) {
  if (const auto pieces = blockPieces(bytes, alignment, piecesWorthInlining(code_)))
    copyInline(to, from, *pieces);
  else
    libraryCall("memcpy", std::array{to, from, dag_.constant(word_, bytes)}, Type::chain());
}

void Builder::memoryIntrinsic(const llvm::CallBase& call) {
  const auto& intrinsic = llvm::cast<llvm::MemIntrinsic>(call);
  const auto* transfer = llvm::dyn_cast<llvm::MemTransferInst>(&call);
  const bool moves = llvm::isa<llvm::MemMoveInst>(call);
  const Value to = scalar(call.getArgOperand(0));
  const Value source = scalar(call.getArgOperand(1));
  const Value length = scalar(intrinsic.getLength());

  // A local variable can be given the alignment that makes this cheap.
  const auto alignmentOf = [&](Value address, llvm::MaybeAlign stated) -> std::uint64_t {
    if (!address.is(Op::SlotAddress) ||
        code_.frame.slots[address->payload].kind != Slot::Kind::Local)
      return stated.valueOrOne().value();
    std::uint32_t& own = code_.frame.slots[address->payload].alignment;
    return own = std::max<std::uint32_t>(own, target_.wordBytes);
  };
  // These may be what the library's own functions are written with.
  const bool mustInline = llvm::isa<llvm::MemCpyInlineInst, llvm::MemSetInlineInst>(call);
  if (length.isConstant() && (mustInline || !intrinsic.isVolatile())) {
    std::uint64_t alignment = alignmentOf(to, intrinsic.getDestAlign());
    if (transfer != nullptr)
      alignment = std::min(alignment, alignmentOf(source, transfer->getSourceAlign()));
    // Blocks that may overlap must be loaded whole before any of it is stored.
    const std::size_t most = mustInline ? SIZE_MAX
                             : moves    ? piecesAtOnce
                                        : piecesWorthInlining(code_);
    if (auto pieces = blockPieces(length.constant(), alignment, most)) {
      for (Piece& piece : *pieces)
        piece.access.isVolatile = intrinsic.isVolatile();
      if (transfer == nullptr)
        fillInline(to, source, *pieces);
      else
        copyInline(to, source, *pieces);
      return;
    }
  }
  if (mustInline)
    throw Unsupported("an inline copy or fill whose length is not constant");
  libraryCall(transfer == nullptr ? "memset"
              : moves             ? "memmove"
                                  : "memcpy",
              std::array{to, dag_.resize(source, word_), dag_.resize(length, word_)}, Type::chain(),
              isInTailPosition(call, lowering_.tables.standard));
}

} // namespace nj::dag
