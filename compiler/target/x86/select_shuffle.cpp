// Moves of lanes: into and out of a vector, and within one or two.

#include "compiler/target/x86/vector_selection.h"

#include <algorithm>

namespace nj::x86 {
namespace {

using dag::Op;
using Lanes = std::array<unsigned, 4>;

/// The immediate of pshufd and shufps, which count the lanes of each source from 0.
unsigned selectorOf(const Lanes& lanes) {
  return lanes[0] % 4 | lanes[1] % 4 << 2 | lanes[2] % 4 << 4 | lanes[3] % 4 << 6;
}

bool isSecond(unsigned lane) {
  return lane >= 4;
}

/// The same shuffle, of its sources in the other order.
Lanes swapped(Lanes lanes) {
  for (unsigned& lane : lanes)
    lane ^= 4;
  return lanes;
}

struct FixedShuffle {
  Lanes lanes;
  /// For integers, and for floats.
  std::array<Opcode, 2> opcodes;
};

constexpr FixedShuffle fixedShuffles[] = {
    {{0, 4, 1, 5}, {PUNPCKLDQrr, UNPCKLPSrr}},
    {{2, 6, 3, 7}, {PUNPCKHDQrr, UNPCKHPSrr}},
    {{0, 1, 4, 5}, {PUNPCKLQDQrr, UNPCKLPDrr}},
    {{2, 3, 6, 7}, {PUNPCKHQDQrr, UNPCKHPDrr}},
};

} // namespace

void VectorSelection::fromScalar() {
  const Value scalar = self_[0];
  const unsigned bits = scalar.bits();
  if (scalar.type().isFloat())
    sameAs(scalar);
  else if (scalar_.folds(scalar, bits))
    Selection::accessing(
        scalar_.emit(bits == 64 ? MOVQrm : MOVDrm, {result(), scalar_.address(scalar[1])}),
        *scalar.node());
  else
    emit(bits == 64 ? MOVQxr : MOVDxr, {result(), in(scalar)});
}

void VectorSelection::extract() {
  const auto lane = static_cast<unsigned>(node_.payload);
  const unsigned bits = self_[0].type().lane().bits();
  const bool isFloat = self_.type().isFloat();
  if (bits == 16)
    return emit(PEXTRWrri, {result(), in(self_[0]), immediate(lane)});
  if (lane == 0 && isFloat)
    return sameAs(self_[0]);
  Operand lowest = in(self_[0]);
  if (lane != 0) {
    const Operand moved = isFloat ? result() : temporary();
    const Lanes lanes = bits == 64 ? Lanes{2, 3, 2, 3} : Lanes{lane, lane, lane, lane};
    emit(PSHUFDrri, {moved, lowest, immediate(selectorOf(lanes))});
    lowest = use(moved.id);
  }
  if (!isFloat)
    emit(bits == 64 ? MOVQrx : MOVDrx, {result(), lowest});
}

void VectorSelection::shuffle() {
  Mask mask{};
  const bool isWide = self_.type().lanes() == 2;
  for (unsigned i = 0; i < mask.size(); ++i)
    mask[i] = isWide ? 2 * node_.sourceLane(i / 2) + i % 2 : node_.sourceLane(i);
  const Value first = self_[0];
  const Value second = self_[1];
  const auto fromSecond = std::ranges::count_if(mask, isSecond);
  if (first == second || fromSecond == 0 || second.is(Op::Undefined))
    permute(first, mask);
  else if (fromSecond == 4 || first.is(Op::Undefined))
    permute(second, mask);
  else if (!shuffleInOne(first, second, mask) && !shuffleInOne(second, first, swapped(mask)))
    fromSecond <= 2 ? shuffleInTwo(first, second, mask)
                    : shuffleInTwo(second, first, swapped(mask));
}

void VectorSelection::permute(Value source, const Mask& mask) {
  if (selectorOf(mask) == selectorOf({0, 1, 2, 3}))
    sameAs(source);
  else
    withSource(PSHUFDrri, {result()}, source, selectorOf(mask));
}

dag::Value VectorSelection::lowHalf(Value value) const {
  value = plain(value);
  return value.is(Op::ScalarToVector) && scalar_.isPrivate(value) ? value[0] : value;
}

bool VectorSelection::shuffleInOne(Value first, Value second, const Mask& mask) {
  const auto* fixed = std::ranges::find(fixedShuffles, mask, &FixedShuffle::lanes);
  const bool joinsHalves =
      !isSecond(mask[0]) && !isSecond(mask[1]) && isSecond(mask[2]) && isSecond(mask[3]);
  if (joinsHalves && mask[0] == 0 && mask[1] == 1 && isZero(second))
    emit(MOVQrr, {result(), in(first)});
  else if (const Value half = lowHalf(second); mask == Mask{0, 1, 4, 5} && scalar_.folds(half, 64))
    Selection::accessing(scalar_.emit(MOVHPSrm, {result(), in(first), scalar_.address(half[1])}),
                         *half.node());
  else if (fixed != std::end(fixedShuffles))
    binary(fixed->opcodes[self_.type().lane().isFloat() ? 1 : 0], first, second);
  else if (mask == Mask{4, 1, 2, 3})
    emit(MOVSSrr, {result(), in(first), in(second)});
  else if (joinsHalves)
    binary(SHUFPSrri, first, second, selectorOf(mask));
  else
    return false;
  return true;
}

/// One or two lanes come from `second`.
void VectorSelection::shuffleInTwo(Value first, Value second, const Mask& mask) {
  const auto shuffled = [&](Operand into, Operand low, Operand high, const Lanes& lanes) {
    emit(SHUFPSrri, {into, low, high, immediate(selectorOf(lanes))});
    return use(into.id);
  };
  if (std::ranges::count_if(mask, isSecond) == 2) {
    // Gather the four lanes, and then put them in order.
    Lanes gathered{};
    Lanes order{};
    std::array<unsigned, 2> next = {0, 2};
    for (unsigned i = 0; i < mask.size(); ++i) {
      order[i] = next[mask[i] / 4]++;
      gathered[order[i]] = mask[i];
    }
    const Operand both = shuffled(temporary(), in(first), in(second), gathered);
    return emit(PSHUFDrri, {result(), both, immediate(selectorOf(order))});
  }
  // The odd lane and its neighbour go to lanes 0 and 2 of one vector, which then gives their half.
  const auto odd = static_cast<unsigned>(std::ranges::find_if(mask, isSecond) - mask.begin());
  const Operand pair =
      shuffled(temporary(), in(second), in(first), {mask[odd], 0, mask[odd ^ 1], 0});
  Lanes lanes = mask;
  lanes[odd] = 0;
  lanes[odd ^ 1] = 2;
  odd < 2 ? shuffled(result(), pair, in(first), lanes) : shuffled(result(), in(first), pair, lanes);
}

} // namespace nj::x86
