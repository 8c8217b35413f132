#include "compiler/regalloc/transfers.h"

#include "compiler/regalloc/junction_choice.h"

#include <queue>

namespace nj {
namespace {

class Planner {
public:
  Planner(LiveRanges& ranges, const Occupancy& occupancy, std::vector<Transfer>& transfers)
      : ranges_(ranges), occupancy_(occupancy), transfers_(transfers), choice_(ranges) {}

  /// Returns whether the value needs a slot.
  bool plan(ValueId id, std::span<const PieceId> pieces) {
    id_ = id;
    held_.clear();
    for (const PieceId piece : pieces)
      for (const Segment& segment : occupancy_.segmentsOf(occupancy_.pieces[piece]))
        held_.push_back({segment.start, segment.end, occupancy_.pieces[piece].assigned});
    if (pieces.size() > 1)
      std::ranges::sort(held_, {}, &Held::start);

    choice_.clear();
    passages_.clear();
    nextHeld_ = 0;
    reloads_ = false;
    for (const Segment& segment : ranges_.segmentsOf(ranges_.values[id]))
      passages_.push_back(walk(segment));
    if (!reloads_ || ranges_.values[id].repeatable != nullptr)
      return false;
    placeStores();
    return true;
  }

private:
  struct Held {
    Point start;
    Point end;
    std::uint8_t reg;
  };
  /// What a segment needs of the slot, and where it could store.
  struct Passage {
    JunctionChoice::Node entry = noIndex;
    JunctionChoice::Node exit = noIndex;
    float cost = 0;
    Point body = 0;
    /// The registers at the borders; none for memory.
    std::uint8_t entryRegister = noRegister;
    std::uint8_t exitRegister = noRegister;
    /// It reloads what came into the block.
    bool needsEntry = false;
    bool writes = false;
    /// The last def, if nothing in the block has made it store.
    const Use* unstored = nullptr;
  };

  void store(Point point, std::uint8_t from) {
    transfers_.push_back({point, Transfer::Kind::Store, noRegister, from, id_});
  }

  /// Adds the segment's moves and reloads, and the stores of its own defs that those need.
  Passage walk(const Segment& segment) {
    const BlockSpan& span = ranges_.blocks[segment.block];
    Passage passage{.cost = span.cost, .body = span.body()};
    if (ranges_.isLiveIn(segment))
      passage.entry = choice_.node(span.entryJunction);
    if (ranges_.isLiveOut(segment))
      passage.exit = choice_.node(span.exitJunction);
    std::span<const Use> uses = ranges_.usesIn(segment);
    for (Held last{}; nextHeld_ < held_.size() && held_[nextHeld_].start < segment.end;) {
      const Held& held = held_[nextHeld_++];
      // Only a repeatable def can lie outside all pieces.
      if (!uses.empty() && uses[0].assigned == noRegister)
        uses = uses.subspan(1);
      const bool overwritten = !uses.empty() && uses[0].point <= held.start && !uses[0].reads;
      if (held.start == segment.start) {
        passage.entryRegister = held.reg;
      } else if (!overwritten && last.end != held.start) {
        reload(held, passage);
      } else if (!overwritten && last.reg != held.reg) {
        transfers_.push_back({held.start, Transfer::Kind::Move, held.reg, last.reg, id_});
      }
      for (; !uses.empty() && uses[0].start() < held.end; uses = uses.subspan(1))
        if (uses[0].writes) {
          passage.writes = true;
          passage.unstored = uses.data();
        }
      if (held.end == segment.end)
        passage.exitRegister = held.reg;
      last = held;
    }
    return passage;
  }

  void reload(const Held& held, Passage& passage) {
    transfers_.push_back({held.start, Transfer::Kind::Reload, held.reg, noRegister, id_});
    reloads_ = true;
    passage.needsEntry |= !passage.writes;
    if (passage.unstored != nullptr && ranges_.values[id_].repeatable == nullptr)
      store(passage.unstored->point + 2, passage.unstored->assigned);
    passage.unstored = nullptr;
  }

  /// Chooses the junctions at which the slot is up to date, starting from all or from none.
  double chooseStored(bool fromAll) {
    choice_.begin();
    double total = 0;
    const auto price = [&](JunctionChoice::Node node, bool ifStored, double cost) {
      choice_.price(node, ifStored == fromAll ? -cost : cost);
      total += ifStored == fromAll ? cost : 0;
    };
    const auto mustBeStored = [&](JunctionChoice::Node node) {
      fromAll ? choice_.mustStay(node) : choice_.mustFlip(node);
    };
    for (const Passage& passage : passages_) {
      const bool in = passage.entry != noIndex;
      const bool out = passage.exit != noIndex;
      if (in && passage.entryRegister == noRegister)
        mustBeStored(passage.entry);
      if (out && passage.exitRegister == noRegister)
        mustBeStored(passage.exit);
      if (in && passage.needsEntry)
        price(passage.entry, false, passage.cost);
      else if (in && out && !passage.writes)
        choice_.link(passage.entry, passage.exit, fromAll ? passage.cost : 0,
                     fromAll ? 0 : passage.cost);
      if (out && passage.unstored != nullptr)
        price(passage.exit, true, passage.cost);
    }
    return total + choice_.solve();
  }

  void placeStores() {
    const double late = chooseStored(false);
    const bool fromAll = chooseStored(true) <= late;
    if (!fromAll)
      chooseStored(false);
    const auto stored = [&](JunctionChoice::Node node) { return choice_.flipped(node) != fromAll; };
    for (const Passage& passage : passages_) {
      const bool owes = passage.exit != noIndex && stored(passage.exit);
      if (passage.entry != noIndex && !stored(passage.entry) &&
          (passage.needsEntry || (owes && !passage.writes)))
        store(passage.body, passage.entryRegister);
      if (owes && passage.unstored != nullptr)
        store(passage.unstored->point + 2, passage.unstored->assigned);
    }
  }

  LiveRanges& ranges_;
  const Occupancy& occupancy_;
  std::vector<Transfer>& transfers_;
  JunctionChoice choice_;
  ValueId id_ = 0;
  std::vector<Held> held_;
  std::size_t nextHeld_ = 0;
  bool reloads_ = false;
  std::vector<Passage> passages_;
};

/// A value holds its slot from its first point to its last, holes and all.
void assignSlots(Function& function, const LiveRanges& ranges, std::vector<ValueId>& spilled,
                 bool share, std::vector<std::uint32_t>& slots) {
  const auto segmentsOf = [&](ValueId id) { return ranges.segmentsOf(ranges.values[id]); };
  std::ranges::sort(spilled, {},
                    [&](ValueId id) { return std::pair(segmentsOf(id).front().start, id); });
  using Lease = std::pair<Point, std::uint32_t>;
  std::vector<std::priority_queue<Lease, std::vector<Lease>, std::greater<>>> leases(
      function.target.classes.size());
  for (const ValueId id : spilled) {
    const ClassId registerClass = ranges.values[id].registerClass;
    auto& ofClass = leases[registerClass];
    if (share && !ofClass.empty() && ofClass.top().first <= segmentsOf(id).front().start) {
      slots[id] = ofClass.top().second;
      ofClass.pop();
    } else {
      slots[id] = addSpillSlot(function, registerClass);
    }
    ofClass.emplace(segmentsOf(id).back().end, slots[id]);
  }
}

} // namespace

std::uint32_t addSpillSlot(Function& function, ClassId registerClass) {
  const std::uint32_t bytes = function.target.classes[registerClass].bytes;
  return function.frame.addSlot({Slot::Kind::Spill, bytes, bytes});
}

Transfers planTransfers(Function& function, LiveRanges& ranges, const Occupancy& occupancy,
                        bool shareSlots) {
  // The first pieces are the whole values, which need nothing.
  std::vector<PieceId> parts;
  for (auto id = static_cast<PieceId>(ranges.values.size()); id < occupancy.pieces.size(); ++id)
    if (occupancy.pieces[id].assigned != noRegister)
      parts.push_back(id);
  Transfers transfers;
  if (parts.empty())
    return transfers;
  const auto valueOf = [&](PieceId id) { return occupancy.pieces[id].value; };
  std::ranges::sort(parts, {}, valueOf);

  Planner planner(ranges, occupancy, transfers.list);
  std::vector<ValueId> spilled;
  for (auto first = parts.begin(); first != parts.end();) {
    const ValueId value = valueOf(*first);
    const auto end = std::ranges::upper_bound(first, parts.end(), value, {}, valueOf);
    if (planner.plan(value, {first, end}))
      spilled.push_back(value);
    first = end;
  }
  transfers.slots.assign(ranges.values.size(), noIndex);
  assignSlots(function, ranges, spilled, shareSlots, transfers.slots);
  std::ranges::sort(transfers.list, {}, [](const Transfer& transfer) {
    return std::tuple(transfer.point, transfer.kind, transfer.value);
  });
  return transfers;
}

} // namespace nj
