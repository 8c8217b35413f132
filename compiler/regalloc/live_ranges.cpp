#include "compiler/regalloc/live_ranges.h"

#include "compiler/regalloc/disjoint_sets.h"
#include "compiler/regalloc/leave_ssa.h"
#include "compiler/regalloc/loose_ties.h"
#include "compiler/regalloc/spill_hooks.h"

namespace nj {
namespace {

/// What an instruction's size is worth, in executions for one call of the function.
constexpr float sizeCost = 0.01F;
/// Keeps sums of costs finite in the deepest nests of loops.
constexpr float highestCost = 1e12F;

bool namesVirtual(const Operand& operand) {
  return operand.isRegister() && isVirtual(operand.id);
}

void markFixed(const Function& function, const Block& block, LiveRanges& ranges) {
  UnitMask live = 0;
  for (const Instruction* at = block.last; at != nullptr; at = at->previous) {
    UnitMask read = 0;
    UnitMask written = 0;
    // A tail call reads its target after the saved registers are restored.
    UnitMask barred = at->has(property::Return) ? function.target.calleeSaved : 0;
    for (const Operand& operand : at->operands()) {
      if (operand.kind == Operand::Kind::Clobbers) {
        written |= operand.value;
      } else if (operand.isRegister() && !isVirtual(operand.id)) {
        const UnitMask units = function.target.registers[operand.id].units;
        (operand.isDef ? written : read) |= units;
        barred |= operand.isEarly ? units : 0;
      }
    }
    ranges.fixed[at->mark + 1] |= live | written;
    live = (live & ~written) | read;
    ranges.fixed[at->mark] |= live | barred;
  }
  const Point label = ranges.blocks[block.id].start;
  ranges.fixed[label] = ranges.fixed[label + 1] = live;
}

class RangeFinder {
public:
  RangeFinder(const Function& function, const SpillHooks& hooks, const LiveRanges& ranges,
              Register firstPhiRegister)
      : function_(function), hooks_(hooks), ranges_(ranges), firstPhiRegister_(firstPhiRegister),
        registers_(function.registerClasses.size()), blocks_(function.blocks.size()) {
    predecessors_.reserve(2 * blocks_.size());
    for (const Block* block : ranges.order) {
      BlockState& state =
          blocks_[block->id] = {ranges.blocks[block->id].start, ranges.blocks[block->id].end};
      state.firstEdge = predecessors_.size();
      for (const Block* predecessor : block->predecessors)
        predecessors_.push_back(predecessor->id);
      state.endEdge = predecessors_.size();
    }
  }

  RegisterRanges run() {
    local_.reserve(2 * registers_.size());
    for (const Block* block : ranges_.order)
      for (const Instruction* at = block->first; at != nullptr; at = at->next)
        scan(*at);
    result_.stretches.reserve(4 * local_.size());
    result_.starts.reserve(registers_.size() + 1);
    for (std::uint32_t index = 0; index < registers_.size(); ++index) {
      result_.starts.push_back(result_.stretches.size());
      gather(index);
    }
    result_.starts.push_back(result_.stretches.size());
    return std::move(result_);
  }

private:
  using Stretch = RegisterRanges::Stretch;
  /// A register's stretches within the blocks that name it, as a list.
  struct Local {
    Stretch stretch;
    std::uint32_t next = noIndex;
  };
  struct RegisterState {
    std::uint32_t first = noIndex;
    std::uint32_t last = noIndex;
    bool crossesBlocks = false;
  };
  /// All that the walk up the graph needs of a block, close together.
  struct BlockState {
    Point start = 0;
    Point end = 0;
    std::uint32_t firstEdge = 0;
    std::uint32_t endEdge = 0;
    /// The last register to have a stretch here, and its last one.
    std::uint32_t visitor = noIndex;
    std::uint32_t lastStretch = 0;
  };

  void open(RegisterState& state, const Stretch& stretch) {
    (state.last == noIndex ? state.first : local_[state.last].next) = local_.size();
    state.last = local_.size();
    local_.push_back({stretch});
  }

  /// Returns the register's contents.
  std::uint32_t read(Register reg, std::uint32_t block, Point end) {
    RegisterState& state = registers_[reg - firstVirtual];
    if (state.last == noIndex || local_[state.last].stretch.block != block) {
      const bool known = state.last != noIndex && reg < firstPhiRegister_;
      const std::uint32_t contents = known ? local_[state.last].stretch.contents : ++contentsCount_;
      open(state, {ranges_.blocks[block].start, end, block, contents});
      state.crossesBlocks = true;
    }
    Stretch& stretch = local_[state.last].stretch;
    stretch.end = std::max(stretch.end, end);
    return stretch.contents;
  }

  void scan(const Instruction& instruction) {
    const std::uint32_t block = instruction.block->id;
    const Point point = instruction.mark;
    std::uint32_t copied = 0;
    for (const Operand& operand : instruction.operands()) {
      if (!namesVirtual(operand) || operand.isDef)
        continue;
      // An early def takes over from its tied use at the reading point.
      const bool handsOver = operand.tiedTo >= 0 && instruction.operand(operand.tiedTo).isEarly;
      copied = read(operand.id, block, handsOver ? point : point + 1);
    }
    const bool isCopy = instruction.opcode == generic::Copy;
    for (const Operand& operand : instruction.operands())
      if (namesVirtual(operand) && operand.isDef)
        open(registers_[operand.id - firstVirtual],
             {operand.isEarly ? point : point + 1, point + 2, block,
              isCopy && copied != 0 ? copied : ++contentsCount_});

    if (isCopy) {
      addAffinity(instruction, instruction.operand(1), 1);
    } else if (isTwoAddress(instruction)) {
      // Outside loops, the registers of arguments and results are the better guide to commuting.
      const bool commutes = instruction.has(property::Commutes);
      if ((commutes && instruction.block->frequency <= 1) ||
          hooks_.hasThreeAddressForm(instruction))
        return;
      addAffinity(instruction, instruction.operand(1), commutes ? 0.4F : 0.9F);
      if (commutes)
        addAffinity(instruction, instruction.operand(2), 0.3F);
    } else if (const Operand* fallback = fallbackUse(instruction)) {
      // A select needs no second move if it shares a register with either side.
      const bool isSelect =
          instruction.opcode == hooks_.conditionalMove(function_.classOf(fallback->id));
      addAffinity(instruction, *fallback, isSelect ? 0.4F : 0.9F);
      if (isSelect)
        addAffinity(instruction, instruction.operand(1), 0.3F);
    }
  }

  void addAffinity(const Instruction& instruction, const Operand& from, float share) {
    const Operand& to = instruction.operand(0);
    if (namesVirtual(to) && namesVirtual(from))
      result_.affinities.push_back({share * ranges_.blocks[instruction.block->id].cost,
                                    to.id - firstVirtual, from.id - firstVirtual,
                                    static_cast<std::uint32_t>(result_.affinities.size())});
  }

  /// Lists a register's stretches, walking up from the blocks that it is live into.
  void gather(std::uint32_t index) {
    std::vector<Stretch>& stretches = result_.stretches;
    const std::size_t first = stretches.size();
    for (std::uint32_t at = registers_[index].first; at != noIndex; at = local_[at].next)
      stretches.push_back(local_[at].stretch);
    if (!registers_[index].crossesBlocks)
      return;
    const std::size_t named = stretches.size();
    for (std::uint32_t at = first; at < named; ++at) {
      blocks_[stretches[at].block].visitor = index;
      blocks_[stretches[at].block].lastStretch = at;
    }
    for (std::size_t at = first; at < stretches.size(); ++at) {
      const BlockState& block = blocks_[stretches[at].block];
      const std::uint32_t contents = stretches[at].contents;
      if (stretches[at].start != block.start)
        continue;
      for (std::uint32_t edge = block.firstEdge; edge < block.endEdge; ++edge) {
        BlockState& above = blocks_[predecessors_[edge]];
        if (above.visitor == index) {
          stretches[above.lastStretch].end = above.end;
          continue;
        }
        above.visitor = index;
        above.lastStretch = stretches.size();
        stretches.push_back({above.start, above.end, predecessors_[edge], contents});
      }
    }
    if (stretches.size() != named)
      std::ranges::sort(std::span(stretches).subspan(first), {}, &Stretch::start);
  }

  const Function& function_;
  const SpillHooks& hooks_;
  const LiveRanges& ranges_;
  Register firstPhiRegister_;
  std::vector<RegisterState> registers_;
  std::vector<Local> local_;
  std::vector<BlockState> blocks_;
  std::vector<std::uint32_t> predecessors_;
  std::uint32_t contentsCount_ = 0;
  RegisterRanges result_;
};

/// Returns where each value's uses will start, allowing one for each operand.
std::vector<std::uint32_t> renameToValues(std::span<const ValueId> valueOf, LiveRanges& ranges) {
  std::vector<std::uint32_t> starts(ranges.values.size() + 1);
  for (Block* block : ranges.order)
    for (Instruction* at = block->first; at != nullptr; at = at->next)
      for (Operand& operand : at->operands())
        if (namesVirtual(operand)) {
          const ValueId value = valueOf[operand.id - firstVirtual];
          operand.id = firstVirtual + value;
          ++starts[value + 1];
        }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  return starts;
}

/// `ends` says where each value's uses end so far, so the instruction's own are the last.
void linkPartners(const Operand& to, const Operand& from, std::span<const std::uint32_t> ends,
                  LiveRanges& ranges, bool isMild = false) {
  for (const auto& [own, other] : {std::pair(to.id, from.id), std::pair(from.id, to.id)}) {
    if (!isVirtual(own) || own == other)
      continue;
    Use& entry = ranges.uses[ends[own - firstVirtual] - 1];
    entry.isMild = isMild;
    if (isVirtual(other))
      entry.partner = ends[other - firstVirtual] - 1;
    else
      entry.fixedPartner = other;
  }
}

/// A use has one partner. The result's is the tied operand, unless only the other one ends here.
void linkLooseTie(const Instruction& instruction, const Operand& tied, bool isMild,
                  std::span<const std::uint32_t> ends, LiveRanges& ranges) {
  const Operand& result = instruction.operand(0);
  const Operand* partner = &tied;
  if (instruction.has(property::Commutes) && isTwoAddress(instruction)) {
    const Operand& other = instruction.operand(2);
    if (tied.id == result.id || other.id == result.id)
      return;
    if (namesVirtual(tied) && ranges.isLiveAt(tied.id - firstVirtual, instruction.mark + 1))
      partner = &other;
  }
  linkPartners(result, *partner, ends, ranges, isMild);
}

} // namespace

bool LiveRanges::isLiveAt(ValueId id, Point point) const {
  const std::span<const Segment> own = segmentsOf(values[id]);
  const auto found = std::ranges::upper_bound(own, point, {}, &Segment::end);
  return found != own.end() && found->start <= point;
}

LiveRanges::LiveRanges(const Function& function)
    : order(function.layout), blocks(function.blocks.size()) {
  DisjointSets junctions(2 * blocks.size());
  instructions.reserve(function.registerClasses.size() * 2 + order.size() * 2);
  for (const Block* block : order) {
    BlockSpan& span = blocks[block->id];
    span.start = 2 * instructions.size();
    instructions.push_back(nullptr);
    for (Instruction* at = block->first; at != nullptr; at = at->next) {
      if (at->previous == nullptr || !at->previous->has(property::Terminator))
        instructions.push_back(at);
      at->mark = 2 * (instructions.size() - 1);
    }
    span.end = 2 * instructions.size();
    span.cost = std::min(block->frequency, highestCost) + (function.optimiseForSize ? 1 : sizeCost);
    for (const Successor& edge : block->successors)
      junctions.join(2 * block->id + 1, 2 * edge.block->id);
  }
  fixed.resize(2 * instructions.size());
  for (const Block* block : order) {
    blocks[block->id].entryJunction = junctions.find(2 * block->id);
    blocks[block->id].exitJunction = junctions.find(2 * block->id + 1);
    markFixed(function, *block, *this);
  }
}

RegisterRanges findRegisterRanges(const Function& function, const SpillHooks& hooks,
                                  const LiveRanges& ranges, Register firstPhiRegister) {
  return RangeFinder(function, hooks, ranges, firstPhiRegister).run();
}

void findUses(Function& function, const SpillHooks& hooks, std::span<const ValueId> valueOf,
              bool rematerialise, LiveRanges& ranges) {
  const std::vector<std::uint32_t> starts = renameToValues(valueOf, ranges);
  std::vector<std::uint32_t> ends = starts;
  ranges.uses.resize(starts.back());
  for (Block* block : ranges.order)
    for (Instruction* at = block->first; at != nullptr; at = at->next) {
      if (at->opcode == generic::Copy && at->operand(0).id == at->operand(1).id)
        continue;
      for (const Operand& operand : at->operands()) {
        if (!namesVirtual(operand))
          continue;
        const ValueId id = operand.id - firstVirtual;
        if (ends[id] == starts[id] || ranges.uses[ends[id] - 1].point != at->mark)
          ranges.uses[ends[id]++].point = at->mark;
        Use& entry = ranges.uses[ends[id] - 1];
        entry.reads |= !operand.isDef;
        entry.writes |= operand.isDef;
        entry.early |= operand.isEarly;
        if (!operand.isDef)
          continue;
        Value& value = ranges.values[id];
        const bool repeats = rematerialise && value.storeCost == 0 && isRepeatable(function, *at);
        value.repeatable = repeats ? at : nullptr;
        value.storeCost += ranges.blocks[block->id].cost;
      }
      if (at->opcode == generic::Copy)
        linkPartners(at->operand(0), at->operand(1), ends, ranges);
      else if (const Operand* tied = looseTie(*at))
        linkLooseTie(*at, *tied, hooks.hasThreeAddressForm(*at), ends, ranges);
    }

  for (ValueId id = 0; id < ranges.values.size(); ++id) {
    const Value& value = ranges.values[id];
    std::uint32_t next = starts[id];
    for (std::uint32_t index = value.firstSegment; index < value.endSegment; ++index) {
      Segment& segment = ranges.segments[index];
      segment.firstUse = next;
      while (next < ends[id] && ranges.uses[next].point < segment.end)
        ++next;
      segment.endUse = next;
    }
  }
}

} // namespace nj
