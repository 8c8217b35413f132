// Each loop, from the inside out, is entered once on paper. The share of that flow which comes back
// to the header gives its trip count, by which the loops around it then multiply.
#include "compiler/machine/control_flow.h"

namespace nj {
namespace {

using Id = FlowGraph::Id;

/// A block is visited once for each loop around it, so deeper loops get a fixed trip count.
constexpr std::uint32_t deepestMeasured = 12;
constexpr float deepTrips = 2;
constexpr float mostTrips = 1000;
constexpr float lowest = 1e-12F;
constexpr float highest = 1e18F;

} // namespace

void estimateFrequencies(Function& function, const FlowGraph& graph) {
  const auto loops = graph.loops();
  std::vector<std::vector<Id>> members(loops.size());
  std::vector<Id> measuredAs(loops.size());
  std::vector<float> trips(function.blocks.size(), 1);
  for (Id loop = 0; loop < loops.size(); ++loop) {
    const bool measured = loops[loop].depth <= deepestMeasured;
    measuredAs[loop] = measured ? loop : measuredAs[loops[loop].parent];
    trips[loops[loop].header] = measured ? 1 : deepTrips;
  }
  for (const Id block : graph.order())
    if (graph.loopOf(block) != FlowGraph::none)
      for (Id loop = measuredAs[graph.loopOf(block)]; loop != FlowGraph::none;
           loop = loops[loop].parent)
        members[loop].push_back(block);

  std::vector<float> inflow(function.blocks.size());
  // Returns the flow back into the first block.
  const auto spread = [&](std::span<const Id> region) {
    for (const Id id : region)
      inflow[id] = 0;
    inflow[region.front()] = 1;
    float back = 0;
    for (const Id id : region) {
      Block& block = *function.blocks[id];
      block.frequency = std::clamp(inflow[id] * trips[id], lowest, highest);
      for (const auto [successor, probability] : block.successors)
        (successor->id == region.front() ? back : inflow[successor->id]) +=
            block.frequency * probability;
    }
    return back;
  };

  for (std::size_t loop = loops.size(); loop-- != 0;)
    if (!members[loop].empty())
      trips[loops[loop].header] = 1 / std::max(1 - spread(members[loop]), 1 / mostTrips);
  for (Block* block : function.layout)
    block->frequency = lowest;
  spread(graph.order());
}

} // namespace nj
