#include "compiler/machine/optimise.h"

#include "compiler/machine/frame_layout.h"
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

void runTargetPasses(TargetPass::When when, Function& function, const MachineHooks& hooks,
                     PassRunner& passes) {
  for (const TargetPass& pass : hooks.passes())
    if (pass.when == when)
      passes.optional(pass.name, [&] { pass.run(function); });
}

} // namespace

void optimiseSsa(Function& function, const MachineHooks& hooks, PassRunner& passes) {
  function.reserved |= frameRegisters(function);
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
  runTargetPasses(TargetPass::When::Selected, function, hooks, passes);
  passes.optional("cse", [&] { eliminateCommonSubexpressions(function, *graph); });
  passes.optional("flags-peephole", [&] { foldCompares(function, hooks); });
  if (hooks.writesBack())
    passes.optional("indexed-accesses", [&] { formIndexedAccesses(function, hooks); });
  passes.optional("sink", [&] {
    if (addingBlocks(sinkValues) && !graph->loops().empty())
      graph = flowGraphOf(function);
  });
  passes.optional("licm", [&] { addingBlocks(hoistInvariants); });
  runTargetPasses(TargetPass::When::Optimised, function, hooks, passes);
}

void finishFunction(Function& function, const MachineHooks& hooks, PassRunner& passes) {
  function.hasKillFlags = false;
  passes.optional("copies", [&] { cleanUpCopies(function, hooks); });
  runTargetPasses(TargetPass::When::Allocated, function, hooks, passes);
  passes.optional("branch-folding", [&] { foldBranches(function); });

  std::optional<FrameRegion> region;
  passes.optional("shrink-wrap", [&] { region = shrinkWrap(function, hooks); });
  if (!region)
    region = {{function.layout.front()}, std::vector<bool>(function.blocks.size(), true)};
  passes.required("frame", [&] {
    hooks.lowerFrame(function, *region);
    function.stage = Function::Stage::Framed;
  });

  runTargetPasses(TargetPass::When::Framed, function, hooks, passes);
  if (hooks.predicates())
    passes.optional("if-conversion", [&] { convertToConditional(function); });
  passes.optional("tail-merging", [&] {
    if (mergeTails(function))
      foldBranches(function);
  });
  passes.optional("placement", [&] { placeBlocks(function); });
  passes.optional("tail-duplication", [&] { duplicateTails(function); });
  passes.required("layout", [&] { useFallThrough(function); });
  passes.optional("repeated-compares", [&] { dropRepeatedCompares(function); });
  runTargetPasses(TargetPass::When::LaidOut, function, hooks, passes);
  if (function.needsCallFrames)
    passes.required("call-frames", [&] { describeCallFrames(function); });
}

} // namespace nj
