// The ways to cut up a piece that finds no register. Each adds the new pieces to the occupancy,
// unassigned, and leaves the old one behind unused.
#pragma once

#include "compiler/regalloc/junction_choice.h"
#include "compiler/regalloc/occupancy.h"

namespace nj {

class Splitter {
public:
  Splitter(const TargetDescription& target, LiveRanges& ranges, Occupancy& occupancy)
      : target_(target), ranges_(ranges), occupancy_(occupancy), choice_(ranges) {}

  /// First a piece for the region in which one of `candidates` is free and saves most, then one for
  /// the rest. Returns that register, or none if memory is as good. Its borders go where blocks are
  /// cold, and so round loops and rare calls.
  Register byRegion(const Piece& piece, std::span<const Register> candidates);
  /// One piece for each run of uses, with memory in between. A run ends with its block, or where
  /// the next use is more than `widestGap` points away.
  void byRun(const Piece& piece, Point widestGap);
  void byBlock(const Piece& piece) { byRun(piece, ~Point{0}); }
  /// For a piece of one segment with several uses: two pieces, with memory in the widest gap.
  void atWidestGap(const Piece& piece, std::span<const Register> candidates);
  /// The last resort: one piece for each use.
  void byUse(const Piece& piece) { byRun(piece, 0); }

private:
  /// A segment, as byRegion() sees it.
  struct Passage {
    JunctionChoice::Node entry = noIndex;
    JunctionChoice::Node exit = noIndex;
    /// The units that are busy at the label, up to the first use, from there to the last, from
    /// there on, and at the terminators. Without uses, `before` and `after` cover everything.
    UnitMask atEntry = 0;
    UnitMask before = 0;
    UnitMask between = 0;
    UnitMask after = 0;
    UnitMask atExit = 0;
    float reloadCost = 0;
    float storeCost = 0;
    bool hasUses = false;
    bool readsFirst = false;
    bool writes = false;
  };
  struct Prospect {
    Register reg;
    /// If the register could be had for nothing wherever it is free next to a use.
    float mostSaved = 0;
    /// The cost of the blocks in which it is free.
    float room = 0;
  };

  UnitMask unitsOf(std::span<const Register> registers) const;
  Passage describe(const Value& value, const Segment& segment);
  /// The best first.
  std::vector<Prospect> findProspects(std::span<const Register> candidates) const;
  double priceRegion(UnitMask units);
  void cutRegion(const Segment& segment, const Passage& passage, UnitMask units);

  void addPart(std::vector<Segment>& parts, const Segment& whole, Point start, Point end);
  void addRegionPiece(const Piece& parent, std::vector<Segment>& parts);
  void addLocalPiece(const Piece& parent, Segment segment);

  const TargetDescription& target_;
  LiveRanges& ranges_;
  Occupancy& occupancy_;
  JunctionChoice choice_;
  std::vector<Passage> passages_;
  std::vector<Segment> inside_;
  std::vector<Segment> outside_;
};

} // namespace nj
