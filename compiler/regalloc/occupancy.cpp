#include "compiler/regalloc/occupancy.h"

#include <bit>
#include <utility>

namespace nj {

Occupancy::Occupancy(const TargetDescription& target, LiveRanges& ranges)
    : target_(target), ranges_(ranges), busy_(ranges.fixed) {
  for (Point point = 0; point + stride <= busy_.size(); point += stride)
    fixedByStride_.push_back(busy(point, point + stride));
  summaries_.reserve(ranges.blocks.size());
  for (const BlockSpan& span : ranges.blocks) {
    const UnitMask fixed = busy(span.start, span.end);
    summaries_.push_back({fixed, fixed, span.end - span.start, false});
  }
}

UnitMask Occupancy::busy(const Segment& segment) {
  if (!isWholeBlock(segment))
    return busy(segment.start, segment.end);
  Summary& summary = summaries_[segment.block];
  if (std::exchange(summary.stale, false))
    summary.busy = busy(segment.start, segment.end);
  return summary.busy;
}

UnitMask Occupancy::busy(Point start, Point end, UnitMask wanted) const {
  UnitMask units = 0;
  for (; start < end && (wanted & ~units) != 0; start += stride)
    units |= busy(start, std::min(start + stride, end));
  return units;
}

UnitMask Occupancy::busy(const Piece& piece, UnitMask wanted) {
  UnitMask units = 0;
  for (const Segment& segment : segmentsOf(piece)) {
    units |=
        isWholeBlock(segment) ? busy(segment) : busy(segment.start, segment.end, wanted & ~units);
    if ((wanted & ~units) == 0)
      break;
  }
  return units;
}

UnitMask Occupancy::fixed(const Piece& piece) const {
  UnitMask units = 0;
  for (const Segment& segment : segmentsOf(piece)) {
    const UnitMask inBlock = summaries_[segment.block].fixed;
    if (isWholeBlock(segment))
      units |= inBlock;
    for (Point point = segment.start; point < segment.end && (inBlock & ~units) != 0;) {
      const bool leaps = point % stride == 0 && point + stride <= segment.end;
      units |= leaps ? fixedByStride_[point / stride] : ranges_.fixed[point];
      point += leaps ? stride : 1;
    }
  }
  return units;
}

void Occupancy::setUses(const Segment& segment, Register reg) {
  for (Use& entry : ranges_.usesIn(segment))
    entry.assigned = reg;
}

void Occupancy::assign(PieceId id, Register reg) {
  pieces[id].assigned = reg;
  const UnitMask units = target_.registers[reg].units;
  for (const Segment& segment : segmentsOf(pieces[id])) {
    setUses(segment, reg);
    summaries_[segment.block].busy |= units;
    for (UnitMask& mask : std::span(busy_).subspan(segment.start, segment.end - segment.start))
      mask |= units;
  }
  const Piece& piece = pieces[id];
  pieceOf_.resize(ranges_.segments.size());
  std::fill(pieceOf_.begin() + piece.firstSegment, pieceOf_.begin() + piece.endSegment, id);
  for (UnitMask left = units; left != 0; left &= left - 1) {
    std::unique_ptr<std::uint32_t[]>& holders = holders_[std::countr_zero(left)];
    if (!holders)
      holders = std::make_unique_for_overwrite<std::uint32_t[]>(busy_.size());
    for (std::uint32_t index = piece.firstSegment; const Segment& segment : segmentsOf(piece))
      std::fill(holders.get() + segment.start, holders.get() + segment.end, index++);
  }
}

void Occupancy::release(PieceId id) {
  const UnitMask units = target_.registers[pieces[id].assigned].units;
  pieces[id].assigned = noRegister;
  for (const Segment& segment : segmentsOf(pieces[id])) {
    setUses(segment, noRegister);
    summaries_[segment.block].stale = true;
    for (UnitMask& mask : std::span(busy_).subspan(segment.start, segment.end - segment.start))
      mask &= ~units;
  }
}

bool Occupancy::findRivals(const Piece& piece, Register reg, float limit,
                           std::vector<PieceId>& rivals) {
  rivals.clear();
  listedIn_.resize(pieces.size());
  ++searches_;
  for (UnitMask left = target_.registers[reg].units; left != 0; left &= left - 1) {
    const int unit = std::countr_zero(left);
    for (const Segment& segment : segmentsOf(piece)) {
      if ((summaries_[segment.block].busy >> unit & 1) == 0)
        continue;
      for (Point point = segment.start; point < segment.end; ++point) {
        if ((busy_[point] >> unit & 1) == 0)
          continue;
        const std::uint32_t holder = holders_[unit][point];
        const PieceId rival = pieceOf_[holder];
        if (pieces[rival].density >= limit)
          return false;
        if (std::exchange(listedIn_[rival], searches_) != searches_)
          rivals.push_back(rival);
        point = ranges_.segments[holder].end - 1;
      }
    }
  }
  return true;
}

} // namespace nj
