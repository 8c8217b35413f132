// Moves lanes. The target can shuffle lanes of 32 and 64 bits at will; narrower ones are matched
// against a few patterns, or else moved as halves of wider ones.

#include "compiler/dag/vectors.h"

namespace nj::dag {
namespace {

using Indices = llvm::SmallVector<int, 16>;

template <typename Pattern>
bool follows(llvm::ArrayRef<int> indices, Pattern pattern) {
  for (int i = 0; const int index : indices)
    if (const int wanted = pattern(i++); index >= 0 && index != wanted)
      return false;
  return true;
}

} // namespace

Value VectorMath::shuffle(Value a, Value b, llvm::ArrayRef<int> indices) {
  const Type type = a.type();
  const auto lanes = static_cast<int>(type.lanes());
  Indices picks(indices);
  picks.resize(lanes, -1);
  if (llvm::none_of(picks, [&](int index) { return index >= lanes; }))
    b = a;
  else if (llvm::none_of(picks, [&](int index) { return index >= 0 && index < lanes; }))
    a = b;
  if (a == b)
    for (int& index : picks)
      index %= lanes;
  if (follows(picks, [](int i) { return i; }))
    return a;
  if (a.is(Op::VectorConstant) && b.is(Op::VectorConstant)) {
    llvm::SmallVector<std::uint64_t, 16> constants;
    for (const int index : picks)
      constants.push_back(
          constantLane(index < lanes ? a : b, std::max(index, 0) % lanes).value_or(0));
    return constant(type, constants);
  }
  // With one source, a general shuffle need not overwrite it.
  if (lanes > 4 || a != b)
    if (const Value interleaved = interleaving(a, b, picks))
      return interleaved;
  if (lanes <= 4) {
    std::uint64_t payload = 0;
    // A free lane comes from where its neighbour does.
    for (int i = 0; i < lanes; ++i) {
      const int index = picks[i] >= 0 ? picks[i] : std::max(picks[i ^ 1], 0) / lanes * lanes + i;
      payload |= static_cast<std::uint64_t>(index) << 4 * i;
    }
    return make(Op::Shuffle, type, {a, b}, payload);
  }
  const bool movesPairs = follows(picks, [&](int i) {
    const int other = picks[i ^ 1];
    return ((other >= 0 ? other : picks[i]) & ~1) | (i & 1);
  });
  if (!movesPairs) {
    if (const Value slid = sliding(a, b, picks))
      return slid;
    if (const Value picked = alternating(a, b, picks))
      return picked;
    // A splat doubles its lane, and is then one of wider lanes.
    if (const int only = *std::ranges::max_element(picks);
        follows(picks, [&](int) { return only; })) {
      const Value doubled =
          cast(make(only < lanes / 2 ? Op::InterleaveLow : Op::InterleaveHigh, a, a),
               integerLanes(2 * laneBits(type)));
      return cast(shuffle(doubled, doubled, Indices(lanes / 2, only % (lanes / 2))), type);
    }
  }
  return byWiderLanes(a, b, picks);
}

Value VectorMath::interleaving(Value a, Value b, llvm::ArrayRef<int> indices) {
  const auto lanes = static_cast<int>(indices.size());
  const int second = a == b ? 0 : lanes;
  for (const int start : {0, lanes / 2})
    for (const int swapped : {0, 1})
      if (follows(indices, [&](int i) { return start + i / 2 + (i + swapped) % 2 * second; }))
        return make(start == 0 ? Op::InterleaveLow : Op::InterleaveHigh, swapped != 0 ? b : a,
                    swapped != 0 ? a : b);
  return {};
}

/// Consecutive lanes, from the end of one source into the start of the other.
Value VectorMath::sliding(Value a, Value b, llvm::ArrayRef<int> indices) {
  const auto lanes = static_cast<int>(indices.size());
  const int total = a == b ? lanes : 2 * lanes;
  const int* known = llvm::find_if(indices, [](int index) { return index >= 0; });
  const int start = (*known - static_cast<int>(known - indices.begin()) + total) % total;
  if (!follows(indices, [&](int i) { return (start + i) % total; }))
    return {};
  const int by = start % lanes;
  const auto part = [&](Op op, Value source, llvm::ArrayRef<int> served, std::uint64_t distance) {
    return llvm::all_of(served, [](int index) { return index < 0; })
               ? splat(a.type(), 0)
               : make(op, a.type(), {source}, distance * laneBits(a.type()) / 8);
  };
  const Value low = part(Op::ShiftBytesDown, start < lanes ? a : b, indices.drop_back(by), by);
  return logic(Op::Or, low,
               part(Op::ShiftBytesUp, start < lanes ? b : a, indices.take_back(by), lanes - by));
}

/// The even or the odd lanes, which are the truncated halves of wider ones.
Value VectorMath::alternating(Value a, Value b, llvm::ArrayRef<int> indices) {
  const auto lanes = static_cast<int>(indices.size());
  const unsigned size = laneBits(a.type());
  for (const int odd : {0, 1}) {
    if (!follows(indices, [&](int i) { return (2 * i + odd) % (a == b ? lanes : 2 * lanes); }))
      continue;
    Vectors wide = {cast(a, integerLanes(2 * size)), cast(b, integerLanes(2 * size))};
    if (odd == 0)
      return resize(wide, lanes, size, false)[0];
    for (Value& part : wide)
      part = shift(Op::AShr, part, size);
    return narrow(wide, Op::NarrowSigned)[0];
  }
  return {};
}

/// Each lane is the low or the high half of a wider one, both where it comes from and where it
/// goes. The lanes that stay in their half, go up and go down are moved in up to four wider
/// shuffles.
Value VectorMath::byWiderLanes(Value a, Value b, llvm::ArrayRef<int> indices) {
  const Type type = a.type();
  const unsigned size = laneBits(type);
  const Type wide = integerLanes(2 * size);
  Value result = splat(type, 0);
  for (Indices left(indices); llvm::any_of(left, [](int index) { return index >= 0; });) {
    Indices wider(wide.lanes(), -1);
    llvm::SmallVector<std::uint64_t, 16> kept(type.lanes());
    std::optional<int> rise;
    for (int i = 0; i < static_cast<int>(left.size()); ++i) {
      const int index = left[i];
      if (index < 0 || rise.value_or(i % 2 - index % 2) != i % 2 - index % 2 ||
          (wider[i / 2] >= 0 && wider[i / 2] != index / 2))
        continue;
      rise = i % 2 - index % 2;
      wider[i / 2] = index / 2;
      kept[i] = ~0ULL;
      left[i] = -1;
    }
    Value moved = shuffle(cast(a, wide), cast(b, wide), wider);
    if (rise != 0)
      moved = shift(rise == 1 ? Op::Shl : Op::LShr, moved, size);
    bool disturbs = false;
    for (std::size_t i = 0; i < kept.size(); ++i)
      disturbs = disturbs || (kept[i] == 0 && indices[i] >= 0 && rise != (i % 2 == 0 ? 1 : -1));
    moved = cast(moved, type);
    result = logic(Op::Or, result, disturbs ? logic(Op::And, moved, constant(type, kept)) : moved);
  }
  return result;
}

Vectors VectorMath::join(const Vectors& lows, const Vectors& highs, unsigned count) {
  const Type wide = integerLanes(2 * laneBits(lows[0].type()));
  Vectors wider;
  for (unsigned i = 0; i * wide.lanes() < count; ++i) {
    const Op op = i % 2 == 0 ? Op::InterleaveLow : Op::InterleaveHigh;
    wider.push_back(cast(make(op, lows[i / 2], highs[i / 2]), wide));
  }
  return wider;
}

Vectors VectorMath::narrow(const Vectors& parts, Op op) {
  const Type type = integerLanes(laneBits(parts[0].type()) / 2);
  Vectors narrower;
  for (std::size_t i = 0; i < parts.size(); i += 2) {
    const Value low = parts[i];
    const Value high = parts[std::min(i + 1, parts.size() - 1)];
    narrower.push_back(laneBits(type) == 32
                           ? shuffle(cast(low, type), cast(high, type), {0, 2, 4, 6})
                           : make(op, type, {low, high}));
  }
  return narrower;
}

Vectors VectorMath::resizeMask(Vectors parts, unsigned count, unsigned bits) {
  while (laneBits(parts[0].type()) < bits)
    parts = join(parts, parts, count);
  while (laneBits(parts[0].type()) > bits)
    parts = narrow(parts, Op::NarrowSigned);
  return parts;
}

Vectors VectorMath::resize(Vectors parts, unsigned count, unsigned bits, bool isSigned) {
  const auto width = [&] { return laneBits(parts[0].type()); };
  const auto change = [&](auto how) { std::ranges::transform(parts, parts.begin(), how); };
  if (const unsigned from = width(); isSigned && from < std::min(bits, 32U)) {
    parts = resizeMask(parts, count, std::min(bits, 32U));
    change([&](Value part) { return shift(Op::AShr, part, laneBits(part.type()) - from); });
  }
  while (width() < bits) {
    const Vectors lows = parts;
    const Value zero = splat(parts[0].type(), 0);
    change([&](Value part) { return isSigned ? isGreater(zero, part) : zero; });
    parts = join(lows, parts, count);
  }

  if (width() == 64 && bits < 64)
    parts = narrow(parts, Op::NarrowSigned);
  if (width() == bits)
    return parts;
  // First into the range that narrowing leaves as it is.
  const bool byUnsigned = canSaturateTo(bits, false);
  const unsigned excess = width() - bits;
  change([&](Value part) {
    return byUnsigned ? binary(Op::And, part, lowBits(bits))
                      : shift(Op::AShr, shift(Op::Shl, part, excess), excess);
  });
  return saturateTo(parts, bits, !byUnsigned);
}

Vectors VectorMath::saturateTo(Vectors parts, unsigned bits, bool isSigned) {
  for (unsigned width = laneBits(parts[0].type()); width > bits; width /= 2)
    parts = narrow(parts, !isSigned && width == 2 * bits ? Op::NarrowUnsigned : Op::NarrowSigned);
  return parts;
}

} // namespace nj::dag
