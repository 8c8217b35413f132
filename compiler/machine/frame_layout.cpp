#include "compiler/machine/frame_layout.h"

#include <algorithm>
#include <tuple>

namespace nj {

UnitMask frameRegisters(const Function& function) {
  const TargetDescription& target = function.target;
  const Frame& frame = function.frame;
  const auto isOverAligned = [&](const Slot& slot) {
    return slot.kind != Slot::Kind::Argument && slot.alignment > target.stackAlignment;
  };
  const bool realigns = frame.outgoingAlignment > target.stackAlignment ||
                        std::ranges::any_of(frame.slots, isOverAligned);
  const UnitMask framePointer = target.registers[target.framePointer].units;
  if (realigns && frame.hasDynamicAlloca)
    return framePointer | target.registers[target.basePointer].units;
  return realigns || frame.hasDynamicAlloca || frame.addressTaken ? framePointer : 0;
}

SlotOrder orderSlots(const Function& function, std::span<const float> heat, bool downwards) {
  const std::vector<Slot>& slots = function.frame.slots;
  const std::uint32_t wordBytes = function.target.wordBytes;
  SlotOrder order{{}, std::max(wordBytes, function.frame.outgoingAlignment)};
  for (std::uint32_t id = 0; id < slots.size(); ++id) {
    // A slot without bytes may be there only for its alignment.
    if (slots[id].kind != Slot::Kind::Argument && (heat[id] != 0 || slots[id].bytes == 0)) {
      order.ids.push_back(id);
      order.alignment = std::max<std::int64_t>(order.alignment, slots[id].alignment);
    }
  }
  std::ranges::sort(order.ids, {}, [&](std::uint32_t id) {
    const auto layer = static_cast<int>(slots[id].layer);
    const auto bytes = static_cast<float>(std::max(slots[id].bytes, wordBytes));
    return std::tuple(downwards ? -layer : layer, -heat[id] / bytes, id);
  });
  return order;
}

} // namespace nj
