#include "compiler/machine/loop_alignment.h"

#include "compiler/machine/control_flow.h"

namespace nj {
namespace {

/// Executions for one call of the function, and for one pass through the padding.
constexpr float leastFrequency = 2;
constexpr float leastGain = 5;

} // namespace

void alignLoops(Function& function, std::uint8_t alignmentLog) {
  if (function.optimiseForSize)
    return;
  std::vector<bool> isPassed(function.blocks.size());
  std::vector<float> comingBack(function.blocks.size());
  for (const Block* block : function.layout) {
    isPassed[block->id] = true;
    for (const Successor& edge : block->successors)
      if (isPassed[edge.block->id])
        comingBack[edge.block->id] += block->frequency * edge.probability;
  }
  for (std::size_t i = 1; i < function.layout.size(); ++i) {
    Block& block = *function.layout[i];
    const Block& above = *function.layout[i - 1];
    if (comingBack[block.id] < leastFrequency)
      continue;
    const bool fallsIn = above.last == nullptr || !above.last->endsFlow();
    if (!fallsIn ||
        comingBack[block.id] >= leastGain * above.frequency * edgeProbability(above, &block))
      block.alignmentLog = alignmentLog;
  }
}

} // namespace nj
