#include "compiler/regalloc/junction_choice.h"

namespace nj {

void JunctionChoice::clear() {
  for (const std::uint32_t junction : junctions_)
    nodeOf_[junction] = noIndex;
  junctions_.clear();
}

void JunctionChoice::begin() {
  nodes_.assign(junctions_.size(), {});
  links_.clear();
}

void JunctionChoice::link(Node first, Node second, double firstAlone, double secondAlone) {
  if (first == second)
    return;
  price(first, firstAlone);
  price(second, secondAlone);
  for (const auto& [from, to] : {std::pair(first, second), std::pair(second, first)}) {
    links_.push_back({to, nodes_[from].firstLink, firstAlone + secondAlone});
    nodes_[from].firstLink = links_.size() - 1;
  }
}

double JunctionChoice::flipSingly() {
  work_.clear();
  const auto consider = [&](Node node) {
    NodeState& own = nodes_[node];
    if (own.state == State::Open && own.change <= 0) {
      own.state = State::MustFlip;
      work_.push_back(node);
    }
  };
  for (Node node = 0; node < nodes_.size(); ++node) {
    if (nodes_[node].state == State::MustFlip)
      work_.push_back(node);
    consider(node);
  }
  double total = 0;
  while (!work_.empty()) {
    NodeState& own = nodes_[work_.back()];
    work_.pop_back();
    own.state = State::Flipped;
    total += own.change;
    for (std::uint32_t at = own.firstLink; at != noIndex; at = links_[at].next) {
      nodes_[links_[at].other].change -= links_[at].bothWays;
      consider(links_[at].other);
    }
  }
  return total;
}

double JunctionChoice::flipIsland(Node start) {
  work_.assign(1, start);
  nodes_[start].seen = true;
  double change = 0;
  for (std::size_t next = 0; next < work_.size(); ++next) {
    const NodeState& own = nodes_[work_[next]];
    change += own.change;
    for (std::uint32_t at = own.firstLink; at != noIndex; at = links_[at].next) {
      NodeState& other = nodes_[links_[at].other];
      if (other.state != State::Open)
        continue;
      change -= links_[at].bothWays / 2;
      if (!other.seen)
        work_.push_back(links_[at].other);
      other.seen = true;
    }
  }
  if (change > 0)
    return 0;
  for (const Node node : work_)
    nodes_[node].state = State::Flipped;
  return change;
}

double JunctionChoice::solve() {
  double total = flipSingly();
  for (Node node = 0; node < nodes_.size(); ++node)
    if (nodes_[node].state == State::Open && !nodes_[node].seen)
      total += flipIsland(node);
  return total;
}

} // namespace nj
