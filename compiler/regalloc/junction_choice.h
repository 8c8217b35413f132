// A choice between two states for each junction that a value passes: in a register or not, stored
// or not. Blocks put a price on a junction's state, and on two junctions differing.
//
// The best choice is a minimum cut. This takes linear time instead: all junctions start in one
// state, and each flips, for good, as soon as that costs nothing more. Whole islands of unflipped
// junctions, such as loops, are then given the same chance.
#pragma once

#include "compiler/regalloc/live_ranges.h"

namespace nj {

class JunctionChoice {
public:
  using Node = std::uint32_t;

  explicit JunctionChoice(const LiveRanges& ranges) : nodeOf_(2 * ranges.blocks.size(), noIndex) {}

  /// Forgets all nodes.
  void clear();
  /// Junctions are given dense numbers as they are first named.
  Node node(std::uint32_t junction) {
    if (nodeOf_[junction] == noIndex) {
      nodeOf_[junction] = junctions_.size();
      junctions_.push_back(junction);
    }
    return nodeOf_[junction];
  }
  std::size_t size() const { return junctions_.size(); }

  /// Starts a problem on the nodes named so far.
  void begin();
  /// What flipping the node adds to the total; it may be negative.
  void price(Node node, double cost) { nodes_[node].change += cost; }
  /// What it costs if only `first` flips, and if only `second` does.
  void link(Node first, Node second, double firstAlone, double secondAlone);
  void mustFlip(Node node) { nodes_[node].state = State::MustFlip; }
  void mustStay(Node node) { nodes_[node].state = State::MustStay; }

  /// Returns what the flips add to the total.
  double solve();
  bool flipped(Node node) const { return nodes_[node].state == State::Flipped; }

private:
  enum class State : std::uint8_t { Open, MustFlip, MustStay, Flipped };
  struct NodeState {
    /// What a flip would add, given the neighbours' present states.
    double change = 0;
    std::uint32_t firstLink = noIndex;
    State state = State::Open;
    bool seen = false;
  };
  struct Link {
    Node other;
    std::uint32_t next;
    double bothWays;
  };

  double flipSingly();
  double flipIsland(Node start);

  std::vector<Node> nodeOf_;
  std::vector<std::uint32_t> junctions_;
  std::vector<NodeState> nodes_;
  std::vector<Link> links_;
  std::vector<Node> work_;
};

} // namespace nj
