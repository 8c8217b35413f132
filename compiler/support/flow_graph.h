// Order, dominators and natural loops of a control-flow graph whose blocks are numbered from 0, the
// entry. The IR passes and the machine passes share it. Nothing in it recurses, and it takes time
// close to linear, for functions of 100,000 blocks.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace nj {

class FlowGraph {
public:
  using Id = std::uint32_t;
  static constexpr Id none = ~Id{0};

  struct Edge {
    Id from;
    Id to;
  };
  struct Loop {
    Id header;
    /// The loop around it, or none. It has a lower number.
    Id parent;
    /// 1 for an outermost loop.
    std::uint32_t depth;
    bool innermost;
  };

  FlowGraph(Id blockCount, std::span<const Edge> edges);

  /// The reachable blocks in reverse postorder.
  std::span<const Id> order() const { return order_; }
  /// A block's place in order(); none if it is unreachable.
  Id position(Id block) const { return position_[block]; }

  /// None for the entry.
  Id immediateDominator(Id block) const { return dominator_[block]; }
  /// In constant time; a block dominates itself.
  bool dominates(Id above, Id below) const {
    return treeEntry_[above] <= treeEntry_[below] && treeExit_[below] <= treeExit_[above];
  }

  /// Numbered in preorder. Cycles with several entries are not loops.
  std::span<const Loop> loops() const { return loops_; }
  /// The innermost loop that holds the block, or none.
  Id loopOf(Id block) const { return loopOf_[block]; }
  std::uint32_t loopDepth(Id block) const {
    return loopOf_[block] == none ? 0 : loops_[loopOf_[block]].depth;
  }
  /// In constant time.
  bool loopContains(Id loop, Id block) const {
    return loopOf_[block] >= loop && loopOf_[block] < loopEnd_[loop];
  }

private:
  std::vector<Id> order_;
  std::vector<Id> position_;
  std::vector<Id> dominator_;
  std::vector<Id> treeEntry_;
  std::vector<Id> treeExit_;
  std::vector<Loop> loops_;
  std::vector<Id> loopOf_;
  /// One past the last loop nested in each.
  std::vector<Id> loopEnd_;
};

} // namespace nj
