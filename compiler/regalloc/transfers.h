// The moves, stores and reloads that join the pieces of each value.
//
// A reload stands where a piece starts. Stores are free to stand anywhere between a def and the
// reloads that it reaches, and go where that is cheapest. Values whose ranges lie apart share a
// spill slot.
#pragma once

#include "compiler/regalloc/occupancy.h"

namespace nj {

/// Those before one point happen all at once.
struct Transfer {
  /// In the order in which they are made.
  enum class Kind : std::uint8_t { Store, Move, Reload };
  Point point;
  Kind kind;
  std::uint8_t to;
  std::uint8_t from;
  ValueId value;
};

struct Transfers {
  /// By point, and then by kind.
  std::vector<Transfer> list;
  /// By value. One that is repeated and not reloaded has none.
  std::vector<std::uint32_t> slots;
};

Transfers planTransfers(Function& function, LiveRanges& ranges, const Occupancy& occupancy,
                        bool shareSlots);

/// Carries out the plan: physical registers for virtual ones, and the transfers as instructions.
void rewrite(Function& function, const SpillHooks& hooks, const LiveRanges& ranges,
             const Transfers& transfers);

std::uint32_t addSpillSlot(Function& function, ClassId registerClass);

} // namespace nj
