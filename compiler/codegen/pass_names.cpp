#include "compiler/codegen/pass_runner.h"
#include "compiler/machine/hooks.h"
#include "compiler/target/target.h"

namespace nj {
namespace {

std::vector<PassName> sharedPasses() {
  // clang-format off
  return {
      {"expand", false, "atomics and very wide divisions as calls and loops"},
      {"stack-protector", false, "a guard word above the arrays, checked before returning"},
      {"switches", false, "switches as trees of comparisons"},
      {"jump-tables", true, "part of switches: dense cases as tables"},
      {"bit-tests", true, "part of switches: few targets as tests of a mask"},
      {"inline-roots", true, "square roots as an instruction, with a call only for errno"},
      {"split-branches", true, "a branch on two comparisons as two branches"},
      {"duplicate-returns", true, "a return after each call that can then be a tail call"},
      {"share-locals", true, "one place for variables that are never alive together"},
      {"lsr", true, "loop strength reduction"},
      {"sink-addresses", true, "addresses into the blocks whose accesses can hold them"},
      {"sink-operands", true, "comparisons and extensions into the blocks that use them"},
      {"probabilities", true, "branch probabilities from metadata, loops and heuristics"},
      {"select", false, "instruction selection, through the DAG"},
      {"combine", true, "part of select: the DAG combiner"},
      {"legalize", false, "part of select: the DAG in machine words"},
      {"tail-calls", true, "part of select: calls as jumps"},
      {"dead-code", true, "instructions whose results nobody uses"},
      {"cse", true, "common subexpressions"},
      {"flags-peephole", true, "compares that an earlier instruction can do"},
      {"indexed-accesses", true, "loads and stores that update their base"},
      {"sink", true, "values into the colder block that alone uses them"},
      {"licm", true, "loop-invariant code motion"},
      {"regalloc", false, "register allocation"},
      {"coalesce", true, "part of regalloc: both sides of a copy in one register"},
      {"split", true, "part of regalloc: live-range splitting"},
      {"rematerialise", true, "part of regalloc: constants made again instead of spilled"},
      {"share-slots", true, "part of regalloc: one spill slot for several values"},
      {"copies", true, "copies and reloads of values that are there already"},
      {"branch-folding", true, "empty blocks and jumps to jumps"},
      {"shrink-wrap", true, "early exits without a frame"},
      {"frame", false, "prologue, epilogue and stack offsets"},
      {"if-conversion", true, "short branches as conditional execution"},
      {"tail-merging", true, "equal ends of blocks as one"},
      {"placement", true, "block order by probabilities"},
      {"tail-duplication", true, "small blocks and computed gotos into their predecessors"},
      {"layout", false, "branches for the block order"},
      {"repeated-compares", true, "compares whose flags are still set"},
      {"call-frames", false, "rules for unwinders"},
  };
  // clang-format on
}

/// By TargetPass::When.
constexpr std::array<std::string_view, 5> followers = {"cse", "regalloc", "branch-folding",
                                                       "if-conversion", "call-frames"};

} // namespace

const std::vector<PassName>& allPasses() {
  static const std::vector<PassName> passes = [] {
    std::vector<PassName> all = sharedPasses();
    for (const Target* target : allTargets())
      for (const TargetPass& pass : target->machineHooks.passes())
        if (std::ranges::count(all, pass.name, &PassName::name) == 0)
          all.insert(
              std::ranges::find(all, followers.at(static_cast<int>(pass.when)), &PassName::name),
              {pass.name, true, pass.summary});
    return all;
  }();
  return passes;
}

} // namespace nj
