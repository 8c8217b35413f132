#include "compiler/regalloc/assign.h"

#include "compiler/regalloc/split.h"
#include "compiler/support/error.h"

#include <bit>
#include <limits>
#include <queue>

namespace nj {
namespace {

constexpr float unsplittable = std::numeric_limits<float>::infinity();
/// Added to a piece's length for its density, so that among short pieces the cost decides.
constexpr float lengthBias = 50;
constexpr unsigned mostGenerations = 2;
/// A piece that has been evicted this often evicts no more.
constexpr unsigned mostEvictions = 6;
/// For thinOut(): how many pieces may cover the average point, and the gap that ends a run of uses.
constexpr std::int64_t largestCrowd = 256;
constexpr Point widestGapInCrowd = 32;

class Assigner {
public:
  Assigner(const Function& function, LiveRanges& ranges, Occupancy& occupancy, bool split)
      : target_(function.target), ranges_(ranges), occupancy_(occupancy), pieces_(occupancy.pieces),
        split_(split), reserved_(function.reserved), lastRegister_(ranges.values.size()) {
    for (const RegisterClass& registerClass : target_.classes) {
      Candidates& candidates = candidates_.emplace_back();
      candidates.order.reserve(registerClass.order.size());
      for (const Register reg : registerClass.order)
        if ((unitsOf(reg) & reserved_) == 0) {
          candidates.order.push_back(reg);
          candidates.units |= unitsOf(reg);
        }
    }
    unsaved_ = target_.calleeSaved;
    for (const UnitMask units : ranges.fixed)
      unsaved_ &= ~(units & target_.callClobbered);
  }

  void run() {
    pieces_.reserve(ranges_.values.size() * 3 / 2);
    std::vector<Entry> first;
    first.reserve(ranges_.values.size());
    for (ValueId id = 0; id < ranges_.values.size(); ++id) {
      pieces_.push_back({id, ranges_.values[id].firstSegment, ranges_.values[id].endSegment});
      first.push_back(weigh(id));
    }
    thinOut(first);
    // Most pieces are placed at the first try and need no heap.
    std::ranges::sort(first);
    while (!first.empty() || !queue_.empty()) {
      const bool fresh = queue_.empty() || (!first.empty() && first.back() > queue_.top());
      const Entry entry = fresh ? first.back() : queue_.top();
      if (fresh)
        first.pop_back();
      else
        queue_.pop();
      place(pieceOf(entry));
    }
    for (const PieceId id : hinted_)
      followHints(id);
  }

private:
  struct Candidates {
    std::vector<Register> order;
    UnitMask units = 0;
  };
  struct Hint {
    Register reg;
    float saving;
  };
  /// From the top: a rank, a priority within it, and the piece's id inverted.
  using Entry = std::uint64_t;
  enum Rank : std::uint8_t { Waiting, Local, Global, Hinted };

  static Entry entryFor(Rank rank, std::uint32_t priority, PieceId id) {
    return Entry{rank} << 62 | Entry{priority & 0x3FFFFFFF} << 32 | ~id;
  }
  static PieceId pieceOf(Entry entry) { return ~static_cast<PieceId>(entry); }
  UnitMask unitsOf(Register reg) const { return target_.registers[reg].units; }
  const Candidates& candidatesFor(const Piece& piece) const {
    return candidates_[ranges_.values[piece.value].registerClass];
  }

  /// One segment, from a use to a use.
  bool isLocal(const Piece& piece) const {
    const Segment& segment = ranges_.segments[piece.firstSegment];
    return piece.endSegment == piece.firstSegment + 1 && segment.hasUses() &&
           segment.start == ranges_.uses[segment.firstUse].start() &&
           segment.end == ranges_.uses[segment.endUse - 1].end();
  }

  /// Sets the piece's cost and density, and returns its place in the queue.
  Entry weigh(PieceId id) {
    Piece& piece = pieces_[id];
    const bool repeatable = ranges_.values[piece.value].repeatable != nullptr;
    Point length = 0;
    unsigned useCount = 0;
    bool hinted = false;
    piece.cost = 0;
    for (const Segment& segment : occupancy_.segmentsOf(piece)) {
      length += segment.end - segment.start;
      for (const Use& entry : ranges_.usesIn(segment)) {
        const float accesses = repeatable ? 0.6F * entry.reads : entry.reads + entry.writes;
        piece.cost += accesses * ranges_.blocks[segment.block].cost;
        hinted |= entry.fixedPartner != noRegister;
        ++useCount;
      }
    }
    piece.density = piece.cost / (length + lengthBias);
    const bool local = isLocal(piece);
    if (local && useCount == 1)
      piece.density = unsplittable;
    else if (local && length <= 2)
      piece.density = std::numeric_limits<float>::max();

    if (piece.waited)
      return entryFor(Waiting, std::bit_cast<std::uint32_t>(piece.cost) >> 1, id);
    if (hinted)
      return entryFor(Hinted, length, id);
    return local ? entryFor(Local, ~ranges_.segments[piece.firstSegment].start, id)
                 : entryFor(Global, length, id);
  }

  std::int64_t lengthOfSegmentsFrom(std::size_t first) const {
    std::int64_t length = 0;
    for (const Segment& segment : std::span(ranges_.segments).subspan(first))
      length += segment.end - segment.start;
    return length;
  }

  /// Placing a piece takes time by its length, which is quadratic if thousands are live at once.
  /// Few of those could keep a register, so the least dense are cut up without a try.
  void thinOut(std::vector<Entry>& entries) {
    std::int64_t excess = lengthOfSegmentsFrom(0) - largestCrowd * std::ssize(ranges_.fixed);
    if (excess <= 0)
      return;
    std::ranges::sort(entries, std::greater(), [&](Entry entry) {
      return std::pair(pieces_[pieceOf(entry)].density, entry);
    });
    const auto firstPart = static_cast<PieceId>(pieces_.size());
    for (; excess > 0 && !entries.empty(); entries.pop_back()) {
      const Piece piece = pieces_[pieceOf(entries.back())];
      const std::size_t firstSegment = ranges_.segments.size();
      splitter().byRun(piece, widestGapInCrowd);
      excess += lengthOfSegmentsFrom(firstSegment);
      for (const Segment& segment : occupancy_.segmentsOf(piece))
        excess -= segment.end - segment.start;
    }
    for (PieceId id = firstPart; id < pieces_.size(); ++id)
      entries.push_back(weigh(id));
  }

  /// Lists the registers that would make copies vanish. Returns whether the piece has any copy.
  bool findHints(const Piece& piece) {
    hints_.clear();
    bool hasCopies = false;
    for (const Segment& segment : occupancy_.segmentsOf(piece))
      for (const Use& entry : ranges_.usesIn(segment)) {
        if (entry.partner == noIndex && entry.fixedPartner == noRegister)
          continue;
        hasCopies = true;
        const Register reg =
            entry.partner != noIndex ? ranges_.uses[entry.partner].assigned : entry.fixedPartner;
        if (reg == noRegister || (unitsOf(reg) & candidatesFor(piece).units) == 0)
          continue;
        auto hint = std::ranges::find(hints_, reg, &Hint::reg);
        if (hint == hints_.end())
          hint = hints_.insert(hint, {reg, 0});
        hint->saving += ranges_.blocks[segment.block].cost * (entry.isMild ? 0.1F : 1);
      }
    return hasCopies;
  }

  float savingOf(Register reg) const {
    const auto hint = std::ranges::find(hints_, reg, &Hint::reg);
    return hint == hints_.end() ? 0 : hint->saving;
  }

  Register bestFreeHint(UnitMask busy) const {
    Hint best{noRegister, 0};
    for (const Hint& hint : hints_)
      if ((unitsOf(hint.reg) & busy) == 0 && hint.saving > best.saving)
        best = hint;
    return best.reg;
  }

  Register findFree(const Piece& piece) const {
    const Candidates& candidates = candidatesFor(piece);
    const UnitMask busy = occupancy_.busy(piece, candidates.units);
    if ((candidates.units & ~busy) == 0)
      return noRegister;
    if (const Register hint = bestFreeHint(busy); hint != noRegister)
      return hint;
    if (const Register last = lastRegister_[piece.value];
        last != noRegister && (unitsOf(last) & busy) == 0)
      return last;
    for (const UnitMask barred : {busy | unsaved_, busy})
      for (const Register reg : candidates.order)
        if ((unitsOf(reg) & barred) == 0)
          return reg;
    return noRegister;
  }

  /// Frees the register whose holders have the lowest density, if that is below the piece's.
  Register evictFor(const Piece& piece) {
    const UnitMask fixed = occupancy_.fixed(piece);
    Register best = noRegister;
    float limit = piece.density;
    for (const Register reg : candidatesFor(piece).order) {
      if ((unitsOf(reg) & fixed) != 0 || !occupancy_.findRivals(piece, reg, limit, rivals_))
        continue;
      limit = 0;
      for (const PieceId rival : rivals_)
        limit = std::max(limit, pieces_[rival].density);
      best = reg;
      victims_.swap(rivals_);
    }
    if (best == noRegister)
      return noRegister;
    for (const PieceId victim : victims_) {
      occupancy_.release(victim);
      pieces_[victim].evictions = std::min(pieces_[victim].evictions + 1U, mostEvictions);
      queue_.push(weigh(victim));
    }
    return best;
  }

  void assign(PieceId id, Register reg) {
    occupancy_.assign(id, reg);
    unsaved_ &= ~unitsOf(reg);
    lastRegister_[pieces_[id].value] = reg;
  }

  void place(PieceId id) {
    Piece& piece = pieces_[id];
    if (piece.cost == 0 && ranges_.values[piece.value].repeatable != nullptr)
      return;
    if (findHints(piece))
      hinted_.push_back(id);
    Register reg = findFree(piece);
    // Without uses, a piece is worth only a register that nobody wants.
    if (reg == noRegister && piece.cost == 0)
      return;
    if (reg == noRegister && (piece.evictions < mostEvictions || piece.density == unsplittable))
      reg = evictFor(piece);
    if (reg != noRegister) {
      assign(id, reg);
    } else if (piece.density == unsplittable) {
      throw Unsupported("an instruction that needs more registers than there are");
    } else if (!piece.waited) {
      piece.waited = true;
      queue_.push(weigh(id));
    } else {
      split(Piece(piece));
    }
  }

  Splitter& splitter() {
    if (!splitter_)
      splitter_ = std::make_unique<Splitter>(target_, ranges_, occupancy_);
    return *splitter_;
  }

  /// Takes a copy of the piece, since the list of pieces grows.
  void split(const Piece& piece) {
    const std::span<const Register> order = candidatesFor(piece).order;
    auto next = static_cast<PieceId>(pieces_.size());
    if (!split_) {
      splitter().byUse(piece);
    } else if (isLocal(piece)) {
      splitter().atWidestGap(piece, order);
    } else if (const Register reg = piece.generation < mostGenerations
                                        ? splitter().byRegion(piece, order)
                                        : noRegister;
               reg != noRegister) {
      weigh(next);
      assign(next++, reg);
    } else {
      splitter().byBlock(piece);
    }
    for (; next < pieces_.size(); ++next)
      queue_.push(weigh(next));
  }

  /// The other side of a copy may have got its register later, or the hint may have come free.
  void followHints(PieceId id) {
    const Piece& piece = pieces_[id];
    if (piece.assigned == noRegister)
      return;
    findHints(piece);
    const float present = savingOf(piece.assigned);
    if (std::ranges::none_of(hints_, [&](const Hint& hint) { return hint.saving > present; }))
      return;
    const Register better = bestFreeHint(occupancy_.busy(piece, candidatesFor(piece).units));
    if (better == noRegister || savingOf(better) <= present)
      return;
    occupancy_.release(id);
    assign(id, better);
  }

  const TargetDescription& target_;
  LiveRanges& ranges_;
  Occupancy& occupancy_;
  std::vector<Piece>& pieces_;
  bool split_;
  UnitMask reserved_;
  /// The callee-saved units that nothing uses yet.
  UnitMask unsaved_ = 0;
  std::vector<Candidates> candidates_;
  /// By value: where a piece of it went last. Pieces that meet need no move if they agree.
  std::vector<std::uint8_t> lastRegister_;
  std::priority_queue<Entry> queue_;
  std::unique_ptr<Splitter> splitter_;
  std::vector<Hint> hints_;
  std::vector<PieceId> hinted_;
  std::vector<PieceId> rivals_;
  std::vector<PieceId> victims_;
};

} // namespace

void assignRegisters(const Function& function, LiveRanges& ranges, Occupancy& occupancy,
                     bool split) {
  Assigner(function, ranges, occupancy, split).run();
}

} // namespace nj
