#include "compiler/machine/optimise.h"

#include "compiler/machine/passes.h"

namespace nj {
namespace {

/// Moves the blocks that were put on forward edges from the end of the layout to just before their
/// targets, which restores reverse postorder.
void placeEdgeBlocks(Function& function, std::size_t oldCount) {
  if (function.layout.size() == oldCount)
    return;
  std::vector<std::size_t> rank(function.blocks.size());
  for (std::size_t i = 0; i < function.layout.size(); ++i) {
    const Block& block = *function.layout[i];
    rank[block.id] = i < oldCount ? 2 * i + 1 : rank[block.successors.front().block->id] - 1;
  }
  std::ranges::sort(function.layout, {},
                    [&](const Block* block) { return std::pair(rank[block->id], block->id); });
}

} // namespace

void optimiseSsa(Function& function, const MachineHooks& hooks, PassRunner& passes) {
  function.reserved |= hooks.frameRegisters(function.frame);
  std::optional<FlowGraph> graph;
  passes.timed("frequencies", [&] {
    graph = flowGraphOf(function);
    estimateFrequencies(function, *graph);
  });
  const auto addingBlocks = [&](auto pass) {
    const std::size_t count = function.layout.size();
    pass(function, *graph);
    placeEdgeBlocks(function, count);
    return function.layout.size() != count;
  };

  passes.optional("dead-code", [&] { removeDeadCode(function); });
  passes.optional("cse", [&] { eliminateCommonSubexpressions(function, *graph); });
  passes.optional("flags-peephole", [&] { foldCompares(function, hooks); });
  passes.optional("indexed-accesses", [&] { formIndexedAccesses(function, hooks); });
  passes.optional("sink", [&] {
    if (addingBlocks(sinkValues) && !graph->loops().empty())
      graph = flowGraphOf(function);
  });
  passes.optional("licm", [&] { addingBlocks(hoistInvariants); });
}

void finishFunction(Function& function, const MachineHooks& hooks, PassRunner& passes) {
  function.hasKillFlags = false;
  passes.optional("copies", [&] { cleanUpCopies(function, hooks); });
  passes.optional("branch-folding", [&] { foldBranches(function); });

  std::optional<FrameRegion> region;
  passes.optional("shrink-wrap", [&] { region = shrinkWrap(function, hooks); });
  if (!region)
    region = {{function.layout.front()}, std::vector<bool>(function.blocks.size(), true)};
  passes.required("frame", [&] {
    hooks.lowerFrame(function, *region);
    function.stage = Function::Stage::Framed;
  });

  passes.optional("merge-accesses", [&] { hooks.mergeAccesses(function); });
  passes.optional("compared-moves", [&] { hooks.foldComparedMoves(function); });
  passes.optional("if-conversion", [&] { convertToConditional(function); });
  passes.optional("tail-merging", [&] {
    if (mergeTails(function))
      foldBranches(function);
  });
  passes.optional("placement", [&] { placeBlocks(function); });
  passes.optional("tail-duplication", [&] { duplicateTails(function); });
  passes.required("layout", [&] { useFallThrough(function); });
  passes.optional("repeated-compares", [&] { dropRepeatedCompares(function); });
}

} // namespace nj
