// Pieces of values, and which piece holds which register at each point.
//
// One mask of busy units for each point answers "which registers are free all along here?" for
// every register at once, with a loop of ORs.
#pragma once

#include "compiler/regalloc/live_ranges.h"

namespace nj {

using PieceId = std::uint32_t;

/// A part of a value that gets one register. Where no piece covers a value, it is in memory. Every
/// use is covered, a piece starts at an odd point only with a def, and it covers either all the
/// value's entries and exits of a junction or none.
struct Piece {
  ValueId value;
  std::uint32_t firstSegment;
  std::uint32_t endSegment;
  /// How often its forebears were cut down to what one register had room for.
  std::uint8_t generation = 0;
  std::uint8_t evictions = 0;
  std::uint8_t assigned = noRegister;
  /// It has found no register once, and waited for the other pieces to be placed.
  bool waited = false;
  /// What its uses would cost in memory, and that for each point that it covers.
  float cost = 0;
  float density = 0;
};

class Occupancy {
public:
  Occupancy(const TargetDescription& target, LiveRanges& ranges);

  std::span<const Segment> segmentsOf(const Piece& piece) const {
    return std::span(ranges_.segments)
        .subspan(piece.firstSegment, piece.endSegment - piece.firstSegment);
  }

  UnitMask busy(Point start, Point end) const {
    UnitMask units = 0;
    for (const UnitMask* at = busy_.data() + start; at < busy_.data() + end; ++at)
      units |= *at;
    return units;
  }
  UnitMask busy(const Segment& segment);
  /// These may stop early once all of `wanted` is found busy.
  UnitMask busy(Point start, Point end, UnitMask wanted) const;
  UnitMask busy(const Piece& piece, UnitMask wanted);
  UnitMask fixed(const Piece& piece) const;

  void assign(PieceId id, Register reg);
  void release(PieceId id);
  /// Lists the pieces that hold any of `reg` where `piece` is live, which no fixed range may do.
  /// Gives up, with false, at one whose density is `limit` or more.
  bool findRivals(const Piece& piece, Register reg, float limit, std::vector<PieceId>& rivals);

  std::vector<Piece> pieces;

private:
  /// Long ranges within a block are scanned in steps of this many points.
  static constexpr Point stride = 64;

  /// What is busy or fixed anywhere in a block. Most segments of long pieces cover whole blocks.
  struct Summary {
    UnitMask busy;
    UnitMask fixed;
    Point length;
    /// Something was released since `busy` was gathered.
    bool stale;
  };

  bool isWholeBlock(const Segment& segment) const {
    return segment.end - segment.start == summaries_[segment.block].length;
  }
  void setUses(const Segment& segment, Register reg);

  const TargetDescription& target_;
  LiveRanges& ranges_;
  std::vector<UnitMask> busy_;
  std::vector<Summary> summaries_;
  std::vector<UnitMask> fixedByStride_;
  /// By unit and point: the segment that holds it, where it is busy and not fixed.
  std::array<std::unique_ptr<std::uint32_t[]>, 64> holders_;
  /// By segment, once it has been assigned.
  std::vector<PieceId> pieceOf_;
  /// By piece: the last search that listed it.
  std::vector<std::uint32_t> listedIn_;
  std::uint32_t searches_ = 0;
};

} // namespace nj
