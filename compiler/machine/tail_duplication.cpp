// Replaces a jump that the layout has left by a copy of the short block that it goes to. Above all
// that gives each handler of an interpreter its own computed goto again: Clang sends them all
// through one block.
#include "compiler/machine/passes.h"

namespace nj {
namespace {

constexpr float warmFrequency = 0.1F;
constexpr float hotFrequency = 2;
constexpr unsigned longestDispatch = 12;
/// Every copy of a computed goto has all its edges.
constexpr std::size_t mostDispatchEdges = 100000;

/// How many instructions the jump at the end of `block` is worth.
unsigned allowance(const Function& function, const Block& block) {
  if (function.optimiseForSize || block.frequency < warmFrequency)
    return 1;
  return block.frequency < hotFrequency ? 3 : 6;
}

bool isDispatch(const Function& function, const Block& block, unsigned limit) {
  return !function.canSplitEdge(&block) && sizeUpTo(block, limit) <= limit &&
         block.predecessors.size() * block.successors.size() <= mostDispatchEdges;
}

bool isWorthCopying(const Function& function, const Block& block, const Block& tail,
                    const Block* afterTail) {
  const unsigned size = sizeUpTo(tail, longestDispatch);
  if (size > longestDispatch)
    return false;
  if (tail.last->has(property::IndirectBranch))
    return isDispatch(function, tail, longestDispatch);
  const Block* onwards = jumpTarget(function, tail);
  if (onwards != nullptr && block.frequency >= warmFrequency &&
      isDispatch(function, *onwards, longestDispatch - size))
    return true;
  // The copy would only trade one jump for another.
  return (onwards == nullptr || onwards != afterTail) && size <= allowance(function, block);
}

} // namespace

void duplicateTails(Function& function) {
  std::vector<const Block*> following(function.blocks.size());
  for (std::size_t i = 1; i < function.layout.size(); ++i)
    following[function.layout[i - 1]->id] = function.layout[i];
  bool changed = false;
  for (Block* block : function.layout) {
    // A second round reaches the dispatch behind a shared fetch.
    for (int round = 0; round < 2; ++round) {
      Block* tail = jumpTarget(function, *block);
      if (tail == nullptr || tail == block || isCrowded(*tail) || tail == following[block->id] ||
          !isWorthCopying(function, *block, *tail, following[tail->id]))
        break;
      appendCopy(function, *block, *tail);
      changed = true;
    }
  }
  if (changed)
    removeUnreachableBlocks(function);
}

} // namespace nj
