#include "compiler/regalloc/split.h"

#include <bit>

namespace nj {
namespace {

/// Holding a register through a block without using it costs this share of a reload there, so that
/// ties go to memory and leave the register to others.
constexpr double rent = 0.002;
/// Pricing a region takes longer than all else, so only the most promising registers get it.
constexpr std::size_t mostProspects = 3;

} // namespace

UnitMask Splitter::unitsOf(std::span<const Register> registers) const {
  UnitMask units = 0;
  for (const Register reg : registers)
    units |= target_.registers[reg].units;
  return units;
}

void Splitter::addPart(std::vector<Segment>& parts, const Segment& whole, Point start, Point end) {
  if (start >= end)
    return;
  const auto firstFrom = [&](Point point) -> std::uint32_t {
    const std::span<const Use> uses = ranges_.usesIn(whole);
    return whole.firstUse + (std::ranges::lower_bound(uses, point, {}, &Use::start) - uses.begin());
  };
  parts.push_back({start, end, whole.block, firstFrom(start), firstFrom(end)});
}

void Splitter::addRegionPiece(const Piece& parent, std::vector<Segment>& parts) {
  if (parts.empty())
    return;
  const auto first = static_cast<std::uint32_t>(ranges_.segments.size());
  ranges_.segments.insert(ranges_.segments.end(), parts.begin(), parts.end());
  occupancy_.pieces.push_back({parent.value, first,
                               static_cast<std::uint32_t>(first + parts.size()),
                               static_cast<std::uint8_t>(parent.generation + 1)});
  parts.clear();
}

Splitter::Passage Splitter::describe(const Value& value, const Segment& segment) {
  const BlockSpan& span = ranges_.blocks[segment.block];
  Passage passage{.reloadCost = span.cost, .hasUses = segment.hasUses()};
  // One store after the def may serve for all the places where the value leaves its register.
  if (value.repeatable == nullptr)
    passage.storeCost = std::min(span.cost, value.storeCost / 2);
  if (ranges_.isLiveIn(segment)) {
    passage.entry = choice_.node(span.entryJunction);
    passage.atEntry = occupancy_.busy(span.start, span.body());
  }
  if (ranges_.isLiveOut(segment)) {
    passage.exit = choice_.node(span.exitJunction);
    passage.atExit = occupancy_.busy(span.terminators(), span.end);
  }
  if (!passage.hasUses) {
    passage.before = passage.after = occupancy_.busy(segment);
    return passage;
  }
  const std::span<const Use> uses = ranges_.usesIn(segment);
  passage.before = occupancy_.busy(segment.start, uses.front().point + 1);
  passage.between = occupancy_.busy(uses.front().start(), uses.back().end());
  passage.after = occupancy_.busy(uses.back().start(), segment.end);
  passage.readsFirst = uses.front().reads;
  passage.writes = std::ranges::any_of(uses, [](const Use& entry) { return entry.writes; });
  if (passage.writes && value.repeatable == nullptr)
    passage.storeCost = span.cost;
  return passage;
}

/// A junction that flips has the value in memory. Returns the cost against that of flipping all.
double Splitter::priceRegion(UnitMask units) {
  choice_.begin();
  double allInMemory = 0;
  double detours = 0;
  const auto price = [&](JunctionChoice::Node node, double cost) {
    if (node != noIndex) {
      choice_.price(node, cost);
      allInMemory += cost;
    }
  };
  for (const Passage& passage : passages_) {
    if ((passage.atEntry & units) != 0)
      choice_.mustFlip(passage.entry);
    if ((passage.atExit & units) != 0)
      choice_.mustFlip(passage.exit);
    const bool freeBefore = (passage.before & units) == 0;
    const bool freeAfter = (passage.after & units) == 0;
    const bool through = passage.entry != noIndex && passage.exit != noIndex;
    if (!passage.hasUses && freeBefore && through) {
      choice_.link(passage.entry, passage.exit, passage.reloadCost, passage.storeCost);
      price(passage.entry, -rent * passage.reloadCost);
      price(passage.exit, -rent * passage.reloadCost);
    } else if (!passage.hasUses) {
      // Where such a segment starts or ends within the block, it meets another piece.
      price(passage.entry, freeBefore ? 0 : -passage.storeCost);
      price(passage.exit, freeAfter ? 0 : -passage.reloadCost);
    } else {
      price(passage.entry, !freeBefore          ? -passage.storeCost
                           : passage.readsFirst ? passage.reloadCost
                                                : 0);
      price(passage.exit, !freeAfter       ? -passage.reloadCost
                          : passage.writes ? passage.storeCost
                                           : 0);
      if (through && freeBefore && freeAfter && !passage.writes)
        choice_.link(passage.entry, passage.exit, 0, passage.storeCost);
    }
  }
  const double total = choice_.solve() - allInMemory;
  const auto held = [&](JunctionChoice::Node node) {
    return node != noIndex && !choice_.flipped(node);
  };
  bool holdsAny = false;
  for (const Passage& passage : passages_) {
    if (!held(passage.entry) && !held(passage.exit))
      continue;
    holdsAny = true;
    if ((passage.between & units) != 0 && ((passage.before | passage.after) & units) == 0)
      detours += passage.reloadCost;
  }
  return holdsAny ? total + detours : 0;
}

void Splitter::cutRegion(const Segment& segment, const Passage& passage, UnitMask units) {
  const BlockSpan& span = ranges_.blocks[segment.block];
  const bool heldIn = passage.entry != noIndex && !choice_.flipped(passage.entry);
  const bool heldOut = passage.exit != noIndex && !choice_.flipped(passage.exit);
  const auto isFree = [&](Point start, Point end) {
    return (occupancy_.busy(start, end) & units) == 0;
  };
  if ((heldIn || heldOut) && (heldIn || passage.entry == noIndex) &&
      (heldOut || passage.exit == noIndex) &&
      ((passage.before | passage.between | passage.after) & units) == 0) {
    inside_.push_back(segment);
    return;
  }
  if (!heldIn && !heldOut) {
    outside_.push_back(segment);
    return;
  }
  // The register is held up to `left` and from `right` on, as far as it reaches uses.
  const std::span<const Use> uses = ranges_.usesIn(segment);
  Point left = heldIn ? span.body() : segment.start;
  Point right = heldOut ? span.terminators() : segment.end;
  const Point lastCut = passage.exit != noIndex ? span.terminators() : segment.end;
  for (auto at = uses.begin(); heldIn && at != uses.end(); ++at) {
    const Point end = std::min(at->point + 2, segment.end);
    if (end > lastCut || !isFree(left, end))
      break;
    left = end;
  }
  for (auto at = uses.rbegin(); heldOut && at != uses.rend(); ++at) {
    const Point start = std::max(at->point, segment.start);
    if (start < left || !isFree(start, right))
      break;
    right = start;
  }
  addPart(inside_, segment, segment.start, left);
  addPart(outside_, segment, left, right);
  addPart(inside_, segment, right, segment.end);
}

std::vector<Splitter::Prospect>
Splitter::findProspects(std::span<const Register> candidates) const {
  const UnitMask wanted = unitsOf(candidates);
  // Few registers are free where a piece needs splitting, so only those are visited.
  std::array<float, 64> saved{};
  std::array<float, 64> room{};
  const auto credit = [&](std::array<float, 64>& sums, UnitMask busy, float amount) {
    for (UnitMask left = wanted & ~busy; left != 0; left &= left - 1)
      sums[std::countr_zero(left)] += amount;
  };
  for (const Passage& passage : passages_) {
    if (passage.entry != noIndex && passage.readsFirst)
      credit(saved, passage.before, passage.reloadCost);
    if (passage.exit != noIndex && passage.writes)
      credit(saved, passage.after, passage.storeCost);
    credit(room, passage.before | passage.after, passage.reloadCost);
  }
  std::vector<Prospect> prospects;
  prospects.reserve(candidates.size());
  for (const Register reg : candidates) {
    const int low = std::countr_zero(target_.registers[reg].units);
    const int high = 63 - std::countl_zero(target_.registers[reg].units);
    prospects.push_back({reg, std::min(saved[low], saved[high]), std::min(room[low], room[high])});
  }
  const auto end = prospects.begin() + std::min(prospects.size(), mostProspects);
  std::ranges::partial_sort(prospects, end, {}, [](const Prospect& prospect) {
    return std::tuple(-prospect.mostSaved, -prospect.room, prospect.reg);
  });
  prospects.erase(end, prospects.end());
  return prospects;
}

Register Splitter::byRegion(const Piece& piece, std::span<const Register> candidates) {
  const std::span<const Segment> segments = occupancy_.segmentsOf(piece);
  choice_.clear();
  passages_.clear();
  for (const Segment& segment : segments)
    passages_.push_back(describe(ranges_.values[piece.value], segment));

  Register best = noRegister;
  Register priced = noRegister;
  double bestCost = -1e-4;
  for (const Prospect& prospect : findProspects(candidates)) {
    if (-prospect.mostSaved >= bestCost * 1.001)
      break;
    priced = prospect.reg;
    if (const double cost = priceRegion(target_.registers[priced].units); cost < bestCost * 1.001) {
      best = priced;
      bestCost = cost;
    }
  }
  if (best == noRegister)
    return noRegister;
  if (priced != best)
    priceRegion(target_.registers[best].units);
  for (std::size_t index = 0; index < segments.size(); ++index)
    cutRegion(segments[index], passages_[index], target_.registers[best].units);
  addRegionPiece(piece, inside_);
  addRegionPiece(piece, outside_);
  return best;
}

void Splitter::addLocalPiece(const Piece& parent, Segment segment) {
  // A def that can be repeated is dropped, unless a use follows in the piece.
  if (ranges_.values[parent.value].repeatable != nullptr &&
      segment.endUse == segment.firstUse + 1 && ranges_.uses[segment.firstUse].writes)
    return;
  const auto first = static_cast<std::uint32_t>(ranges_.segments.size());
  ranges_.segments.push_back(segment);
  occupancy_.pieces.push_back({parent.value, first, first + 1});
}

void Splitter::byRun(const Piece& piece, Point widestGap) {
  const std::vector<Use>& uses = ranges_.uses;
  for (std::uint32_t index = piece.firstSegment; index < piece.endSegment; ++index) {
    const Segment segment = ranges_.segments[index];
    for (std::uint32_t first = segment.firstUse, end = first; first < segment.endUse; first = end) {
      ++end;
      while (end < segment.endUse && uses[end].point - uses[end - 1].point <= widestGap)
        ++end;
      addLocalPiece(piece, {uses[first].start(), uses[end - 1].end(), segment.block, first, end});
    }
  }
}

void Splitter::atWidestGap(const Piece& piece, std::span<const Register> candidates) {
  const Segment segment = ranges_.segments[piece.firstSegment];
  const std::vector<Use>& uses = ranges_.uses;
  // Cutting a long run of uses near its middle keeps the total work near linear.
  const std::uint32_t count = segment.endUse - segment.firstUse;
  const std::uint32_t margin = count > 32 ? count / 4 : 0;
  const UnitMask wanted = unitsOf(candidates);
  std::uint32_t cut = 0;
  std::pair<bool, Point> widest{};
  for (std::uint32_t at = segment.firstUse + margin + 1; at < segment.endUse - margin; ++at) {
    const UnitMask busy = occupancy_.busy(uses[at - 1].start(), uses[at].end(), wanted);
    const bool blocked = std::ranges::all_of(
        candidates, [&](Register reg) { return (target_.registers[reg].units & busy) != 0; });
    if (const std::pair gap(blocked, uses[at].point - uses[at - 1].point); gap > widest) {
      widest = gap;
      cut = at;
    }
  }
  addLocalPiece(piece, {segment.start, uses[cut - 1].end(), segment.block, segment.firstUse, cut});
  addLocalPiece(piece, {uses[cut].start(), segment.end, segment.block, cut, segment.endUse});
}

} // namespace nj
