// Where each value is live, and where it is read and written.
//
// Instructions are numbered once and never again: the allocator only plans, and code is added when
// the plan is complete. Each instruction has two points, an even one at which it reads and an odd
// one at which it writes. Moves, stores and reloads go just before an even point. A block's label
// counts as an instruction, and all its terminators as one.
//
// A junction is a set of block exits and entries that edges join. A value is in the same place all
// over a junction, so no edge ever needs code, and those of a computed goto are like any other.
#pragma once

#include "compiler/machine/function.h"

namespace nj {

class SpillHooks;

using Point = std::uint32_t;
using ValueId = std::uint32_t;
constexpr std::uint32_t noIndex = ~0U;

struct BlockSpan {
  Point start = 0;
  Point end = 0;
  std::uint32_t entryJunction = 0;
  std::uint32_t exitJunction = 0;
  /// Of one more instruction here: its frequency, and a little for its size.
  float cost = 0;

  Point body() const { return start + 2; }
  Point terminators() const { return end - 2; }
};

/// All that one instruction does with one value.
struct Use {
  /// The instruction's even point.
  Point point = 0;
  /// The use on the other side of a copy, or else the physical register there.
  std::uint32_t partner = noIndex;
  std::uint8_t fixedPartner = noRegister;
  std::uint8_t assigned = noRegister;
  bool reads : 1 = false;
  bool writes : 1 = false;
  bool early : 1 = false;
  /// Sharing the partner's register saves a few bytes at most.
  bool isMild : 1 = false;

  Point start() const { return reads || early ? point : point + 1; }
  Point end() const { return writes ? point + 2 : point + 1; }
};

/// The points from `start` up to `end`, all in one block, and the uses among them.
struct Segment {
  Point start;
  Point end;
  std::uint32_t block;
  std::uint32_t firstUse = 0;
  std::uint32_t endUse = 0;

  bool hasUses() const { return firstUse != endUse; }
};

/// Virtual registers that the coalescer has joined.
struct Value {
  std::uint32_t firstSegment = 0;
  std::uint32_t endSegment = 0;
  /// Its only def, if that can be repeated in place of a reload.
  Instruction* repeatable = nullptr;
  /// Of storing it after every def.
  float storeCost = 0;
  ClassId registerClass = 0;
};

struct LiveRanges {
  /// Numbers the instructions in the order of the layout, leaving each one's even point in its
  /// mark.
  explicit LiveRanges(const Function& function);

  bool isLiveIn(const Segment& segment) const {
    return segment.start == blocks[segment.block].start;
  }
  bool isLiveOut(const Segment& segment) const { return segment.end == blocks[segment.block].end; }
  bool isLiveAt(ValueId id, Point point) const;
  std::span<const Segment> segmentsOf(const Value& value) const {
    return std::span(segments).subspan(value.firstSegment, value.endSegment - value.firstSegment);
  }
  std::span<Use> usesIn(const Segment& segment) {
    return std::span(uses).subspan(segment.firstUse, segment.endUse - segment.firstUse);
  }

  std::vector<Block*> order;
  /// By block id.
  std::vector<BlockSpan> blocks;
  /// At half their points.
  std::vector<Instruction*> instructions;
  /// By point: the units that the code itself names or clobbers.
  std::vector<UnitMask> fixed;

  std::vector<Value> values;
  /// Both value by value, and within a value in the order of their points.
  std::vector<Segment> segments;
  std::vector<Use> uses;
};

/// The live range of each virtual register, before coalescing.
struct RegisterRanges {
  struct Stretch {
    Point start;
    Point end;
    std::uint32_t block;
    /// Stretches with equal contents hold copies of one def's result, so they may overlap.
    std::uint32_t contents;
  };
  /// Registers that had better be one.
  struct Affinity {
    float cost;
    std::uint32_t to;
    std::uint32_t from;
    /// Its place in the order of the code, which settles ties.
    std::uint32_t rank;
  };

  /// Registers are counted from firstVirtual.
  std::span<const Stretch> of(std::uint32_t index) const {
    return std::span(stretches).subspan(starts[index], starts[index + 1] - starts[index]);
  }

  std::vector<Stretch> stretches;
  std::vector<std::uint32_t> starts;
  std::vector<Affinity> affinities;
};

/// The registers from `firstPhiRegister` on are those that leaveSsa() added.
RegisterRanges findRegisterRanges(const Function& function, const SpillHooks& hooks,
                                  const LiveRanges& ranges, Register firstPhiRegister);

/// Makes the values and their segments, and returns each register's value. Along each affinity, the
/// most costly first, registers are joined unless they hold different things at some point.
std::vector<ValueId> coalesce(const Function& function, RegisterRanges& registers,
                              LiveRanges& ranges);

/// Renames each virtual register to firstVirtual + its value, and lists the uses. A copy within a
/// value counts as none.
void findUses(Function& function, const SpillHooks& hooks, std::span<const ValueId> valueOf,
              bool rematerialise, LiveRanges& ranges);

} // namespace nj
