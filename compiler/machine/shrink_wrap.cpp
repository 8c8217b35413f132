// Keeps the frame out of early exits. Once built, a frame stays until the function returns, so the
// region is every block that needs it and all that follows. A short exit that is shared by both
// sides is copied.
#include "compiler/machine/frame_layout.h"
#include "compiler/machine/passes.h"
#include "compiler/machine/unit_liveness.h"

namespace nj {
namespace {

constexpr std::size_t mostPrologues = 3;
constexpr unsigned largestCopiedExit = 4;
/// The share of calls that must get by without the frame.
constexpr float leastSaving = 0.05F;

bool needsFrame(const Function& function, const MachineHooks& hooks, const Block& block) {
  const TargetDescription& target = function.target;
  const UnitMask guarded = target.calleeSaved | target.registers[target.stackPointer].units;
  for (const Instruction* at = block.first; at != nullptr; at = at->next) {
    if (hooks.needsFrame(function, *at))
      return true;
    if (at->has(property::Return))
      continue;
    if (at->has(property::Call) || (unitEffects(target, *at).all() & guarded) != 0 ||
        at->isInlineAssembly() ||
        std::ranges::count(at->operands(), Operand::Kind::Slot, &Operand::kind) != 0)
      return true;
  }
  return false;
}

class Wrapper {
public:
  Wrapper(Function& function, const MachineHooks& hooks)
      : function_(function), hooks_(hooks), inside_(function.blocks.size()) {}

  std::optional<FrameRegion> run() {
    growRegion();
    std::vector<Block*> entries;
    std::vector<Block*> sharedExits;
    float saving = 0;
    for (Block* block : function_.layout) {
      if (!inside_[block->id]) {
        saving += block->successors.empty() ? block->frequency : 0;
        continue;
      }
      float inflow = 0;
      for (const Block* from : block->predecessors) {
        if (inside_[from->id])
          continue;
        if (!function_.canSplitEdge(from) || isCrowded(*from) || isCrowded(*block))
          return std::nullopt;
        inflow += from->frequency * edgeProbability(*from, block);
      }
      if (std::ranges::all_of(block->predecessors,
                              [&](const Block* from) { return inside_[from->id]; }))
        continue;
      const bool copied = isShortExit(*block);
      (copied ? sharedExits : entries).push_back(block);
      saving += copied ? inflow : 0;
    }
    if (entries.empty() || entries.size() > mostPrologues || saving < leastSaving)
      return std::nullopt;

    for (Block* exit : sharedExits)
      appendCopy(function_, gatherOutsideEdges(*exit, false), *exit);
    for (Block*& entry : entries)
      entry = &gatherOutsideEdges(*entry, true);
    return FrameRegion{std::move(entries), std::move(inside_)};
  }

private:
  bool isShortExit(const Block& block) const {
    return endsInReturn(block) && sizeUpTo(block, largestCopiedExit) <= largestCopiedExit &&
           !needsFrame(function_, hooks_, block);
  }

  void growRegion() {
    std::vector<Block*> work;
    const auto include = [&](Block* block) {
      if (!inside_[block->id]) {
        inside_[block->id] = true;
        work.push_back(block);
      }
    };
    for (Block* block : function_.layout) {
      if (!inside_[block->id] && needsFrame(function_, hooks_, *block))
        include(block);
      while (!work.empty()) {
        const Block* reached = work.back();
        work.pop_back();
        for (const Successor& edge : reached->successors)
          include(edge.block);
      }
    }
  }

  /// A new block that jumps to `block`, and takes over its edges from outside the region.
  Block& gatherOutsideEdges(Block& block, bool inside) {
    Block& gate = *function_.layout.emplace_back(function_.addBlock());
    gate.frequency = 0;
    for (Block* from : std::vector(block.predecessors)) {
      if (!inside_[from->id]) {
        gate.frequency += from->frequency * edgeProbability(*from, &block);
        function_.redirect(from, &block, &gate);
      }
    }
    gate.append(function_.make(function_.target.branch, {blockOperand(block.id)}));
    gate.addSuccessor(&block, 1);
    inside_.push_back(inside);
    return gate;
  }

  Function& function_;
  const MachineHooks& hooks_;
  std::vector<bool> inside_;
};

} // namespace

std::optional<FrameRegion> shrinkWrap(Function& function, const MachineHooks& hooks) {
  if (frameRegisters(function) != 0 || function.frame.callsReturnsTwice ||
      needsFrame(function, hooks, *function.layout.front()))
    return std::nullopt;
  return Wrapper(function, hooks).run();
}

} // namespace nj
