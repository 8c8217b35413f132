// What loop strength reduction should do about one induction variable. The accesses whose addresses
// are linear in it, and differ only by small constants, form a stream. The plan picks for each
// stream the way to address it that executes the fewest instructions a round.
#pragma once

#include "compiler/ir/induction.h"

namespace nj {

struct StreamAccess {
  llvm::Instruction* instruction;
  std::int64_t offset;
  AddressModes modes;
};

enum class Addressing {
  Unchanged,
  /// The variable is the stream's pointer already.
  Own,
  /// Through a new pointer, stepped in each round.
  Pointer,
  /// A base computed before the loop, with the counter as the index.
  Indexed,
};

struct Stream {
  /// Of the first access.
  Affine form;
  llvm::SmallVector<StreamAccess, 4> accesses;
  /// The last access that every round makes, after which a pointer is stepped; or null.
  llvm::Instruction* anchor = nullptr;
  std::int64_t anchorOffset = 0;
  Addressing addressing = Addressing::Unchanged;
};

/// The loop ends when the variable plus the offset equals the bound.
struct ExitTest {
  llvm::BranchInst* branch;
  std::int64_t offset;
  llvm::Value* bound;
  bool exitsIfTrue;
};

struct ReductionPlan {
  llvm::SmallVector<Stream, 4> streams;
  /// The variable goes. If it ends the loop, a counter that runs to zero takes its place.
  bool removesVariable = false;
  std::optional<ExitTest> exit;
  /// Or else, where no flags make a count to zero free: the stream whose pointer ends the loop.
  std::optional<std::size_t> endingStream;
};

/// An estimate, which is negative if the loop spills already.
int countSpareRegisters(const Induction& induction);

/// Takes the registers that the plan needs from `spareRegisters`.
ReductionPlan planReduction(const Induction& induction, const InductionVariable& variable,
                            int& spareRegisters);

} // namespace nj
