#include "compiler/dag/merge_accesses.h"

#include <algorithm>

namespace nj::dag {
namespace {

struct Place {
  Value base;
  std::uint64_t offset;
};

Place placeOf(Value address) {
  if (address.isWithConstant(Op::Add))
    return {address[0],
            static_cast<std::uint64_t>(signExtend(address[1].constant(), address.bits()))};
  return {address, 0};
}

/// Finds the byte of memory that is a byte of a value.
class ByteTracer {
public:
  /// Its loads must see memory as it is now.
  explicit ByteTracer(Value chain) : chain_(chain) {}

  bool trace(Value value, int index, int depth = 0) {
    constexpr int deepest = 12;
    const auto bytes = static_cast<int>(value.bits() / 8);
    if (depth == deepest || !value.type().isSmallInteger() || value.bits() % 8 != 0 || index < 0 ||
        index >= bytes)
      return false;
    switch (value->op) {
    case Op::Or:
      for (const unsigned side : {0U, 1U})
        if ((value[1 - side].possible() >> 8 * index & 255) == 0)
          return trace(value[side], index, depth + 1);
      return false;
    case Op::Shl:
      return value[1].isConstant() && value[1].constant() % 8 == 0 && value[1].constant() < 64 &&
             trace(value[0], index - static_cast<int>(value[1].constant() / 8), depth + 1);
    case Op::ZeroExtend:
    case Op::SignExtend:
      return trace(value[0], index, depth + 1);
    case Op::ByteSwap:
      return trace(value[0], bytes - 1 - index, depth + 1);
    case Op::Load:
      if (value->isRoot || value[0] != chain_)
        return false;
      found = placeOf(value[1]);
      found.offset += index;
      alignmentLog = std::min<int>(value->access().alignmentLog,
                                   std::countr_zero(static_cast<unsigned>(index)));
      return true;
    default:
      return false;
    }
  }

  Place found = {};
  std::uint8_t alignmentLog = 0;

private:
  Value chain_;
};

/// The bits of `source` from `shift` up, perhaps with their bytes swapped.
struct Slice {
  Value source;
  std::uint64_t shift = 0;
  bool isSwapped = false;
};

Slice sliceOf(Value value) {
  const unsigned bits = value.bits();
  Slice slice{.isSwapped = value.is(Op::ByteSwap)};
  slice.source = slice.isSwapped ? value[0] : value;
  if (slice.source.is(Op::Truncate))
    slice.source = slice.source[0];
  if (const Value shifted = slice.source;
      (shifted.isWithConstant(Op::LShr) || shifted.isWithConstant(Op::AShr)) &&
      shifted[1].constant() <= shifted.bits() - bits) {
    slice.shift = shifted[1].constant();
    slice.source = shifted[0];
  }
  return slice;
}

} // namespace

Value AccessMerger::load(Value value) {
  if (!dag_.combines || !value.is(Op::Or) || !value.type().isSmallInteger() ||
      value.possible() == 0)
    return value;
  const int first = std::countr_zero(value.possible()) / 8;
  const int count = (static_cast<int>(std::bit_width(value.possible())) + 7) / 8 - first;
  const auto bits = static_cast<unsigned>(8 * count);
  if (count < 2 || !std::has_single_bit(bits) || bits > wordBits_)
    return value;
  ByteTracer lowest(dag_.chain());
  ByteTracer highest(dag_.chain());
  if (!lowest.trace(value, first) || !highest.trace(value, first + count - 1))
    return value;
  const bool isSwapped = highest.found.offset + count - 1 == lowest.found.offset;
  const ByteTracer& start = isSwapped ? highest : lowest;
  if (legalizer_.neededAlignment(count) > std::uint64_t{1} << start.alignmentLog)
    return value;
  for (int i = 0; i < count; ++i)
    if (ByteTracer each(dag_.chain());
        !each.trace(value, first + i) || each.found.base != start.found.base ||
        each.found.offset != start.found.offset + (isSwapped ? count - 1 - i : i))
      return value;

  const Type type = Type::integer(bits);
  Value whole = dag_.load(type, dag_.binary(Op::Add, start.found.base, start.found.offset),
                          {.bits = bits, .alignmentLog = start.alignmentLog});
  if (isSwapped)
    whole = dag_.unary(Op::ByteSwap, type, whole);
  return dag_.binary(Op::Shl, dag_.resize(whole, value.type()), 8ULL * first);
}

/// Nothing unless it is as cheap to make as the two.
Value AccessMerger::joined(Value low, Value high) {
  const unsigned bits = low.bits();
  const Type type = Type::integer(2 * bits);
  if (low.isConstant() && high.isConstant()) {
    // Only a target with whole constants in its instructions gains from one that is not uniform.
    const std::uint64_t both = low.constant() | high.constant() << bits;
    const bool isUniform = both == 0 || both == lowBits(2 * bits);
    const bool isCheap = lowering_.tables.unaligned == Lowering::Unaligned::All &&
                         (bits < 32 || signExtend(both, 32) == static_cast<std::int64_t>(both));
    return isUniform || isCheap ? dag_.constant(type, both) : Value();
  }
  const Slice a = sliceOf(low);
  const Slice b = sliceOf(high);
  const bool isSwapped = a.shift > b.shift;
  if (a.source != b.source || (isSwapped ? a.shift - b.shift : b.shift - a.shift) != bits ||
      (bits != 8 && (a.isSwapped != isSwapped || b.isSwapped != isSwapped)))
    return {};
  const Value whole =
      dag_.resize(dag_.binary(Op::LShr, a.source, std::min(a.shift, b.shift)), type);
  return isSwapped ? dag_.unary(Op::ByteSwap, type, whole) : whole;
}

void AccessMerger::store(Value value, Value address, Access access) {
  while (dag_.combines && !access.isVolatile && access.bits >= 8 &&
         std::has_single_bit(access.bits) && access.bits < wordBits_) {
    const Node* last = dag_.unreadStore();
    if (last == nullptr || last->access().isVolatile || last->operand(1).type() != value.type())
      break;
    const Place before = placeOf(last->operand(2));
    const Place now = placeOf(address);
    const unsigned bytes = access.bits / 8;
    const bool rises = before.offset + bytes == now.offset;
    Access both = rises ? last->access() : access;
    both.bits *= 2;
    // Where only wide accesses may be unaligned, they are two instructions themselves.
    const bool isAligned = 2ULL * bytes <= std::uint64_t{1} << both.alignmentLog;
    if (before.base != now.base || (!rises && now.offset + bytes != before.offset) ||
        (!isAligned && legalizer_.neededAlignment(2) != 1))
      break;
    const Value whole = rises ? joined(last->operand(1), value) : joined(value, last->operand(1));
    if (!whole)
      break;
    value = whole;
    address = rises ? last->operand(2) : address;
    access = both;
    dag_.dropUnreadStore();
  }
  dag_.store(value, address, access);
}

} // namespace nj::dag
