#include "compiler/support/flow_graph.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace nj {
namespace {

using Id = FlowGraph::Id;
using Edge = FlowGraph::Edge;
constexpr Id none = FlowGraph::none;

/// For each block, the far ends of the edges whose near end it is, in the order of the edges.
class Neighbours {
public:
  Neighbours(Id blockCount, std::span<const Edge> edges, Id Edge::* near, Id Edge::* far)
      : start_(blockCount + 2), blocks_(edges.size()) {
    for (const Edge& edge : edges)
      ++start_[edge.*near + 2];
    std::partial_sum(start_.begin(), start_.end(), start_.begin());
    for (const Edge& edge : edges)
      blocks_[start_[edge.*near + 1]++] = edge.*far;
  }

  std::span<const Id> of(Id block) const {
    return {blocks_.data() + start_[block], blocks_.data() + start_[block + 1]};
  }

private:
  std::vector<Id> start_;
  std::vector<Id> blocks_;
};

struct DepthFirstSearch {
  std::vector<Id> preorder;
  std::vector<Id> postorder;
  /// Each block's place in preorder.
  std::vector<Id> number;
  /// From number to number.
  std::vector<Id> parent;
};

/// Takes the last successor first, so that reverse postorder has the first one first.
DepthFirstSearch search(Id blockCount, const Neighbours& successors) {
  DepthFirstSearch result;
  result.number.assign(blockCount, none);
  result.preorder.reserve(blockCount);
  result.postorder.reserve(blockCount);
  result.parent.reserve(blockCount);
  struct Visit {
    Id block;
    Id edgesLeft;
  };
  std::vector<Visit> stack;
  stack.reserve(blockCount);
  const auto enter = [&](Id block, Id parent) {
    result.number[block] = result.preorder.size();
    result.preorder.push_back(block);
    result.parent.push_back(parent);
    stack.push_back({block, static_cast<Id>(successors.of(block).size())});
  };
  enter(0, none);
  while (!stack.empty()) {
    Visit& top = stack.back();
    if (top.edgesLeft == 0) {
      result.postorder.push_back(top.block);
      stack.pop_back();
    } else if (const Id next = successors.of(top.block)[--top.edgesLeft];
               result.number[next] == none) {
      enter(next, result.number[top.block]);
    }
  }
  return result;
}

/// Lengauer and Tarjan's algorithm with path compression. It works on preorder numbers.
class DominatorFinder {
public:
  DominatorFinder(const DepthFirstSearch& walk, const Neighbours& predecessors)
      : nodes_(walk.preorder.size()) {
    const Id count = nodes_.size();
    for (Id node = 0; node < count; ++node)
      nodes_[node].semidominator = nodes_[node].best = node;
    for (Id node = count - 1; node > 0; --node) {
      Node& current = nodes_[node];
      for (const Id predecessor : predecessors.of(walk.preorder[node]))
        if (const Id from = walk.number[predecessor]; from != none)
          current.semidominator = std::min(current.semidominator, lowestAbove(from).semidominator);
      current.nextWaiting = std::exchange(nodes_[current.semidominator].firstWaiting, node);
      current.ancestor = walk.parent[node];
      settleWaiting(walk.parent[node]);
    }
    for (Id node = 1; node < count; ++node)
      if (Node& current = nodes_[node]; current.dominator != current.semidominator)
        current.dominator = nodes_[current.dominator].dominator;
  }

  Id dominatorOf(Id node) const { return nodes_[node].dominator; }

private:
  struct Node {
    Id semidominator;
    /// The node of lowest semidominator between this one and its ancestor.
    Id best;
    Id ancestor = none;
    Id dominator = none;
    /// The list of nodes whose semidominator this is.
    Id firstWaiting = none;
    Id nextWaiting = none;
  };

  const Node& lowestAbove(Id node) {
    for (Id step = node;
         nodes_[step].ancestor != none && nodes_[nodes_[step].ancestor].ancestor != none;
         step = nodes_[step].ancestor)
      path_.push_back(step);
    for (; !path_.empty(); path_.pop_back()) {
      Node& below = nodes_[path_.back()];
      const Node& above = nodes_[below.ancestor];
      if (nodes_[above.best].semidominator < nodes_[below.best].semidominator)
        below.best = above.best;
      below.ancestor = above.ancestor;
    }
    return nodes_[nodes_[node].best];
  }

  void settleWaiting(Id parent) {
    for (Id node = std::exchange(nodes_[parent].firstWaiting, none); node != none;
         node = nodes_[node].nextWaiting) {
      const bool lower = lowestAbove(node).semidominator < nodes_[node].semidominator;
      nodes_[node].dominator = lower ? nodes_[node].best : parent;
    }
  }

  std::vector<Node> nodes_;
  std::vector<Id> path_;
};

/// Numbers a forest in preorder. `nodes` has parents before their children. A node's subtree is
/// [entry, exit).
void numberForest(std::span<const Id> nodes, const std::vector<Id>& parent, std::vector<Id>& entry,
                  std::vector<Id>& exit) {
  entry.assign(parent.size(), none);
  exit.assign(parent.size(), 0);
  // `exit` first holds the size of the subtree, and then its next free number.
  for (std::size_t place = nodes.size(); place-- > 0;) {
    const Id node = nodes[place];
    ++exit[node];
    if (parent[node] != none)
      exit[parent[node]] += exit[node];
  }
  Id nextRoot = 0;
  for (const Id node : nodes) {
    Id& next = parent[node] == none ? nextRoot : exit[parent[node]];
    entry[node] = next;
    next += exit[node];
    exit[node] = entry[node] + 1;
  }
}

/// Loops, each named by its header.
struct LoopForest {
  /// Outer loops first.
  std::vector<Id> headers;
  std::vector<Id> parent;
  /// For each block.
  std::vector<Id> innermost;
};

/// Walks backwards from the back edges of each header, inner loops first. A finished loop counts as
/// one block, its header, so every edge is followed once.
LoopForest findLoops(const FlowGraph& graph, Id blockCount, const Neighbours& predecessors) {
  LoopForest forest{.parent = std::vector<Id>(blockCount, none),
                    .innermost = std::vector<Id>(blockCount, none)};
  std::vector<Id> mergedInto(blockCount);
  std::iota(mergedInto.begin(), mergedInto.end(), 0);
  const auto outermost = [&](Id block) {
    while (mergedInto[block] != block)
      block = mergedInto[block] = mergedInto[mergedInto[block]];
    return block;
  };
  std::vector<Id> work;
  for (auto place = graph.order().rbegin(); place != graph.order().rend(); ++place) {
    const Id header = *place;
    for (const Id from : predecessors.of(header))
      if (graph.position(from) != none && graph.dominates(header, from))
        work.push_back(from);
    if (work.empty())
      continue;
    forest.headers.push_back(header);
    forest.innermost[header] = header;
    while (!work.empty()) {
      const Id block = outermost(work.back());
      work.pop_back();
      if (block == header || graph.position(block) == none)
        continue;
      mergedInto[block] = header;
      (forest.innermost[block] == block ? forest.parent : forest.innermost)[block] = header;
      work.insert(work.end(), predecessors.of(block).begin(), predecessors.of(block).end());
    }
  }
  std::ranges::reverse(forest.headers);
  return forest;
}

} // namespace

FlowGraph::FlowGraph(Id blockCount, std::span<const Edge> edges)
    : position_(blockCount, none), dominator_(blockCount, none), loopOf_(blockCount, none) {
  if (blockCount == 0)
    return;
  const Neighbours predecessors(blockCount, edges, &Edge::to, &Edge::from);
  const DepthFirstSearch walk =
      search(blockCount, Neighbours(blockCount, edges, &Edge::from, &Edge::to));
  order_.assign(walk.postorder.rbegin(), walk.postorder.rend());
  for (Id place = 0; place < order_.size(); ++place)
    position_[order_[place]] = place;

  const DominatorFinder dominators(walk, predecessors);
  for (Id node = 1; node < order_.size(); ++node)
    dominator_[walk.preorder[node]] = walk.preorder[dominators.dominatorOf(node)];
  numberForest(order_, dominator_, treeEntry_, treeExit_);

  const LoopForest forest = findLoops(*this, blockCount, predecessors);
  if (forest.headers.empty())
    return;
  std::vector<Id> number;
  std::vector<Id> end;
  numberForest(forest.headers, forest.parent, number, end);
  loops_.resize(forest.headers.size());
  loopEnd_.resize(forest.headers.size());
  for (const Id header : forest.headers) {
    const Id loop = number[header];
    const Id parent = forest.parent[header] == none ? none : number[forest.parent[header]];
    loops_[loop] = {.header = header,
                    .parent = parent,
                    .depth = parent == none ? 1 : loops_[parent].depth + 1,
                    .innermost = end[header] == loop + 1};
    loopEnd_[loop] = end[header];
  }
  for (const Id block : order_)
    if (forest.innermost[block] != none)
      loopOf_[block] = number[forest.innermost[block]];
}

} // namespace nj
