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

Access accessAt(std::uint64_t offset, unsigned bits, std::uint64_t alignment,
                bool isVolatile = false) {
  return {.bits = bits,
          .alignmentLog = static_cast<std::uint8_t>(std::countr_zero(alignment | offset)),
          .isVolatile = isVolatile};
}

struct Piece {
  std::uint64_t offset;
  unsigned bytes;
};

/// More than mostPieces if there are too many.
llvm::SmallVector<Piece, mostPieces + 1> piecesFor(std::uint64_t bytes, std::uint64_t widest) {
  llvm::SmallVector<Piece, mostPieces + 1> pieces;
  for (std::uint64_t offset = 0; offset < bytes && pieces.size() <= mostPieces;
       offset += pieces.back().bytes)
    pieces.push_back(
        {offset, static_cast<unsigned>(std::bit_floor(std::min(bytes - offset, widest)))});
  return pieces;
}

} // namespace

Scalars Builder::load(llvm::Type* type, Value address, std::uint64_t alignment, bool isVolatile) {
  const Leaves leaves = leavesOf(type);
  if (type->isVectorTy() && leaves[0].type.bits() % 8 != 0) {
    const unsigned bits = leaves[0].type.bits() * leaves.size();
    return unpack(dag_.load(Type::integer(bits), address, accessAt(0, bits, alignment, isVolatile)),
                  leaves);
  }
  Scalars parts;
  for (const Leaf& leaf : leaves) {
    if (leaf.bitOffset % 8 != 0)
      throw Unsupported("a load of " + nameOf(type));
    const std::uint64_t offset = leaf.bitOffset / 8;
    parts.push_back(dag_.load(leaf.type, offset == 0 ? address : offsetBy(address, offset),
                              accessAt(offset, leaf.type.bits(), alignment, isVolatile)));
  }
  return parts;
}

void Builder::store(llvm::Type* type, const Scalars& parts, Value address, std::uint64_t alignment,
                    bool isVolatile) {
  if (type->isVectorTy() && parts[0].bits() % 8 != 0) {
    const Value packed = pack(parts);
    dag_.store(packed, address, accessAt(0, packed.bits(), alignment, isVolatile));
    return;
  }
  const Value* part = parts.begin();
  for (const Leaf& leaf : leavesOf(type)) {
    if (leaf.bitOffset % 8 != 0)
      throw Unsupported("a store of " + nameOf(type));
    const std::uint64_t offset = leaf.bitOffset / 8;
    dag_.store(*part++, offset == 0 ? address : offsetBy(address, offset),
               accessAt(offset, leaf.type.bits(), alignment, isVolatile));
  }
}

Value Builder::allocate(const llvm::AllocaInst& alloca) {
  const std::uint64_t element = layout_.getTypeAllocSize(alloca.getAllocatedType());
  const std::uint64_t alignment = alloca.getAlign().value();
  if (alloca.isStaticAlloca()) {
    const std::uint64_t bytes =
        element * llvm::cast<llvm::ConstantInt>(alloca.getArraySize())->getZExtValue();
    if (bytes > INT32_MAX || alignment > INT32_MAX / 2)
      throw Unsupported("a local variable of 2 GiB or more");
    const Slot slot{Slot::Kind::Local,
                    static_cast<std::uint32_t>(std::max<std::uint64_t>(bytes, 1)),
                    static_cast<std::uint32_t>(alignment)};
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

bool Builder::copyInline(Value to, Value from, std::uint64_t bytes, std::uint64_t alignment,
                         bool mayOverlap) {
  const auto pieces = piecesFor(bytes, legalizer_.alignsStrictly
                                           ? std::min<std::uint64_t>(alignment, target_.wordBytes)
                                           : target_.wordBytes);
  if (pieces.size() > (mayOverlap || code_.optimiseForSize ? piecesAtOnce : mostPieces))
    return false;
  for (std::size_t first = 0; first < pieces.size(); first += piecesAtOnce) {
    const auto group = llvm::ArrayRef(pieces).drop_front(first).take_front(piecesAtOnce);
    Scalars values;
    for (const Piece& piece : group)
      values.push_back(dag_.load(Type::integer(piece.bytes * 8), offsetBy(from, piece.offset),
                                 accessAt(piece.offset, piece.bytes * 8, alignment)));
    const Value* value = values.begin();
    for (const Piece& piece : group)
      dag_.store(*value++, offsetBy(to, piece.offset),
                 accessAt(piece.offset, piece.bytes * 8, alignment));
  }
  return true;
}

bool Builder::fillInline(Value to, Value byte, std::uint64_t bytes, std::uint64_t alignment) {
  const auto pieces = piecesFor(bytes, legalizer_.alignsStrictly
                                           ? std::min<std::uint64_t>(alignment, target_.wordBytes)
                                           : target_.wordBytes);
  if (pieces.size() > (code_.optimiseForSize ? piecesAtOnce : mostPieces))
    return false;
  const Value pattern = dag_.binary(Op::Mul, dag_.resize(byte, word_), ~0ULL / 255);
  for (const Piece& piece : pieces)
    dag_.store(dag_.resize(pattern, Type::integer(piece.bytes * 8)), offsetBy(to, piece.offset),
               accessAt(piece.offset, piece.bytes * 8, alignment));
  return true;
}

void Builder::copyMemory(Value to, Value from, std::uint64_t bytes, std::uint64_t alignment) {
  if (!copyInline(to, from, bytes, alignment, false))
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
  if (length.isConstant() && !intrinsic.isVolatile()) {
    const std::uint64_t alignment = alignmentOf(to, intrinsic.getDestAlign());
    if (transfer == nullptr
            ? fillInline(to, source, length.constant(), alignment)
            : copyInline(to, source, length.constant(),
                         std::min(alignment, alignmentOf(source, transfer->getSourceAlign())),
                         moves))
      return;
  }
  libraryCall(transfer == nullptr ? "memset"
              : moves             ? "memmove"
                                  : "memcpy",
              std::array{to, dag_.resize(source, word_), dag_.resize(length, word_)}, Type::chain(),
              isInTailPosition(call, lowering_.tables.standard));
}

} // namespace nj::dag
