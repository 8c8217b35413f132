#include "compiler/regalloc/allocate.h"

#include "compiler/regalloc/assign.h"
#include "compiler/regalloc/checker.h"
#include "compiler/regalloc/edges.h"
#include "compiler/regalloc/kill_flags.h"
#include "compiler/regalloc/leave_ssa.h"
#include "compiler/regalloc/loose_ties.h"
#include "compiler/regalloc/transfers.h"

#include <optional>

namespace nj {
namespace {

struct Choices {
  bool coalesce;
  bool split;
  bool rematerialise;
  bool shareSlots;
  bool verify;
  /// No later pass reads the flags, so they are worth their time only to a reader or the verifier.
  bool markKills;
};

/// Returns the units in use on entry to each block, by id.
std::vector<UnitMask> assignAndRewrite(Function& function, const SpillHooks& hooks,
                                       const Choices& choices) {
  const Register firstPhiRegister = function.registerLimit();
  leaveSsa(function, choices.rematerialise);
  LiveRanges ranges(function);
  {
    RegisterRanges registers = findRegisterRanges(function, hooks, ranges, firstPhiRegister);
    if (!choices.coalesce)
      registers.affinities.clear();
    findUses(function, hooks, coalesce(function, registers, ranges), choices.rematerialise, ranges);
  }
  Occupancy occupancy(function.target, ranges);
  assignRegisters(function, ranges, occupancy, choices.split);
  rewrite(function, hooks, ranges, planTransfers(function, ranges, occupancy, choices.shareSlots));
  std::vector<UnitMask> liveIn(function.blocks.size());
  for (const Block* block : function.layout)
    liveIn[block->id] =
        occupancy.busy(ranges.blocks[block->id].start, ranges.blocks[block->id].body());
  return liveIn;
}

void allocate(Function& function, const SpillHooks& hooks, const Choices& choices) {
  const auto firstEdgeBlock = static_cast<std::uint32_t>(function.blocks.size());
  splitEdges(function);
  std::optional<AllocationChecker> checker;
  if (choices.verify)
    checker.emplace(function);
  const std::vector<UnitMask> liveIn = assignAndRewrite(function, hooks, choices);
  if (checker)
    checker->check();
  function.stage = Function::Stage::Allocated;

  tightenTies(function, hooks);
  rejoinEdges(function, firstEdgeBlock, liveIn);
  if (choices.markKills)
    markKills(function);
}

} // namespace

void allocateRegisters(Function& function, const SpillHooks& hooks, PassRunner& passes) {
  // After a second return from setjmp, a value that seemed dead is read again. Its slot must not
  // have gone to another value, neither by sharing nor by coalescing.
  const bool deadStaysDead = !function.frame.callsReturnsTwice;
  const Choices choices = {.coalesce = passes.allows("coalesce") && deadStaysDead,
                           .split = passes.allows("split"),
                           .rematerialise = passes.allows("rematerialise"),
                           .shareSlots = passes.allows("share-slots") && deadStaysDead,
                           .verify = passes.options().verify,
                           .markKills = passes.options().verify || passes.prints("regalloc")};
  passes.required("regalloc", [&] { allocate(function, hooks, choices); });
}

} // namespace nj
