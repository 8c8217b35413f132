// The passes on LLVM IR that come before selection. Selection sees one block at a time and makes no
// blocks, so whatever needs a wider view or new control flow happens here.
#pragma once

#include "compiler/codegen/pass_runner.h"

#include <vector>

namespace llvm {
class AllocaInst;
class BasicBlock;
class Function;
} // namespace llvm

namespace nj {

struct IrTraits;

struct PreparedBlock {
  llvm::BasicBlock* block;
  /// Where the probabilities of its terminator's successors start, one for each, in their order.
  unsigned firstEdge;
};

struct PreparedFunction {
  /// The reachable blocks in reverse postorder. Phis may still name unreachable ones.
  std::vector<PreparedBlock> blocks;
  std::vector<float> probabilities;
  /// The stack protector's variable, or null.
  const llvm::AllocaInst* stackGuard = nullptr;
};

/// Whether a variable is or holds an array, which could overflow.
bool isBuffer(const llvm::AllocaInst& local);

/// Afterwards:
/// - every `switch` is a jump table: its condition is word-sized, its cases lie densely from 0 up,
///   the condition is known to be at most the highest case, and the default serves only the holes
///   (if there are none, it is one of the cases' blocks);
/// - every `atomicrmw` and `cmpxchg` is one that IrTraits lists, of an integer or pointer; atomic
///   loads and stores are plain volatile ones of at most a word; and all stand between `fence`
///   instructions where their ordering needs that;
/// - there is no masked access;
/// - no division, remainder or conversion to or from floating point is wider than two words.
PreparedFunction prepareFunction(llvm::Function& function, const IrTraits& traits,
                                 PassRunner& passes);

} // namespace nj
