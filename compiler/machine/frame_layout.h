// What the frames of all targets have in common: when they need registers of their own, and the
// order of their slots. The offsets are each target's to choose.
#pragma once

#include "compiler/machine/function.h"

namespace nj {

/// `alignment` is a power of two.
constexpr std::int64_t roundUp(std::int64_t value, std::int64_t alignment) {
  return (value + alignment - 1) & -alignment;
}

/// The frame pointer and the base pointer, as far as the frame will need them.
UnitMask frameRegisters(const Function& function);

struct SlotOrder {
  /// The slots that need a place, from their base register on.
  std::vector<std::uint32_t> ids;
  /// The most that they or the outgoing arguments ask for, and a word at least.
  std::int64_t alignment;
};

/// `heat` is by slot, and 0 for one that is never used. Within each layer, those that are used most
/// for their size come first. `downwards` says that the slots lie below their base register.
SlotOrder orderSlots(const Function& function, std::span<const float> heat, bool downwards);

} // namespace nj
