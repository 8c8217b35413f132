// Each loop, from the inside out, is entered once on paper. The share of that flow which comes back
// to the header gives its trip count, by which the loops around it then multiply.
#include "compiler/machine/control_flow.h"

namespace nj {
namespace {

using Id = FlowGraph::Id;

/// For a loop too deep to have its members listed.
constexpr float deepTrips = 2;
constexpr float mostTrips = 1000;
constexpr float lowest = 1e-12F;
constexpr float highest = 1e18F;

} // namespace

void estimateFrequencies(Function& function, const FlowGraph& graph) {
  const auto loops = graph.loops();
  const auto members = loopMembers(graph);
  std::vector<float> trips(function.blocks.size(), 1);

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
    trips[loops[loop].header] =
        members[loop].empty() ? deepTrips : 1 / std::max(1 - spread(members[loop]), 1 / mostTrips);
  for (Block* block : function.layout)
    block->frequency = lowest;
  spread(graph.order());
}

} // namespace nj
