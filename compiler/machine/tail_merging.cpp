// Where several blocks end in the same instructions and then go to the same place, one copy of the
// ending serves them all. That may cost a jump, so it is done only where the code is not hot.
#include "compiler/machine/passes.h"

namespace nj {
namespace {

constexpr float hotFrequency = 0.25F;

bool isSame(const Instruction& one, const Instruction& other) {
  return one.opcode == other.opcode && one.condition == other.condition &&
         one.setsFlags == other.setsFlags && one.isVolatile == other.isVolatile &&
         one.frameState == other.frameState &&
         std::ranges::equal(one.operands(), other.operands(), &Operand::sameAs);
}

/// Sorting by this brings blocks with long endings in common together.
std::uint64_t endingKey(const Block& block) {
  std::uint64_t key = 0;
  const Instruction* at = block.last;
  for (int shift = 48; shift >= 0 && at != nullptr; shift -= 16, at = at->previous) {
    std::uint64_t hash = at->opcode;
    for (const Operand& operand : at->operands())
      hash = (hash * 31 + operand.id + static_cast<std::uint64_t>(operand.value) * 257) *
             0x9E3779B97F4A7C15;
    key |= hash >> 48 << shift;
  }
  return key;
}

/// Where the common ending starts in each of two blocks. The flags are not live there.
struct Ending {
  Instruction* kept = nullptr;
  Instruction* dropped = nullptr;
  unsigned size = 0;
};

Ending commonEnding(const Block& keeper, const Block& block) {
  Ending ending;
  unsigned size = 0;
  bool flagsLive = false;
  for (Instruction *kept = keeper.last, *dropped = block.last;
       kept != nullptr && dropped != nullptr && isSame(*kept, *dropped);
       kept = kept->previous, dropped = dropped->previous) {
    kept->alignmentLog = std::min(kept->alignmentLog, dropped->alignmentLog);
    size += kept->opcode != generic::Undefined;
    flagsLive = kept->readsFlags() || (flagsLive && !kept->writesFlags());
    if (!flagsLive)
      ending = {kept, dropped, size};
  }
  return ending;
}

class Merger {
public:
  explicit Merger(Function& function) : function_(function) {}

  /// `keeper` becomes the block that holds the ending.
  bool merge(Block*& keeper, Block& block) {
    const Ending ending = commonEnding(*keeper, block);
    // The terminator is traded for a jump, so it saves nothing by itself.
    if (ending.size < (ending.kept == keeper->first ? 2U : 3U))
      return false;
    if (ending.kept != keeper->first || keeper->id == 0)
      keeper = &splitBefore(*ending.kept);
    for (Instruction* at = ending.dropped; at != nullptr;)
      at = block.remove(at);
    while (!block.successors.empty())
      block.removeSuccessor(block.successors.back().block);
    jump(block, *keeper);
    keeper->frequency += block.frequency;
    return true;
  }

private:
  void jump(Block& from, Block& to) {
    from.append(function_.make(function_.target.branch, {blockOperand(to.id)}));
    from.addSuccessor(&to, 1);
  }

  Block& splitBefore(Instruction& start) {
    Block& block = *start.block;
    Block& tail = *function_.layout.emplace_back(function_.addBlock());
    tail.frequency = block.frequency;
    for (Instruction* at = &start; at != nullptr;) {
      Instruction* moved = at;
      at = block.remove(at);
      tail.append(moved);
    }
    tail.successors.swap(block.successors);
    for (const Successor& edge : tail.successors)
      *std::ranges::find(edge.block->predecessors, &block) = &tail;
    jump(block, tail);
    return tail;
  }

  Function& function_;
};

} // namespace

bool mergeTails(Function& function) {
  std::vector<std::pair<std::uint64_t, Block*>> candidates;
  for (Block* block : function.layout)
    if ((block->frequency < hotFrequency || function.optimiseForSize) &&
        block->first != block->last && block->firstTerminator() == block->last &&
        !block->last->has(property::IndirectBranch) && !leadsToCrowded(*block))
      candidates.emplace_back(endingKey(*block), block);
  std::ranges::sort(candidates, {}, [](const auto& candidate) {
    return std::pair(candidate.first, candidate.second->id);
  });

  // A block takes its ending from its neighbour in that order, which has the most in common with
  // it.
  Merger merger(function);
  Block* keeper = nullptr;
  bool changed = false;
  for (const auto& [key, block] : candidates) {
    if (keeper != nullptr && merger.merge(keeper, *block))
      changed = true;
    else
      keeper = block;
  }
  return changed;
}

} // namespace nj
