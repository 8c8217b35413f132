#include "compiler/support/flow_graph.h"

#include <gtest/gtest.h>

#include <random>

namespace nj {
namespace {

using Id = FlowGraph::Id;
using Edges = std::vector<FlowGraph::Edge>;

bool reaches(const Edges& edges, Id count, Id from, Id to, Id avoided) {
  std::vector<bool> seen(count);
  seen[from] = from != avoided;
  for (Id round = 0; round < count; ++round)
    for (const auto& edge : edges)
      if (seen[edge.from] && edge.to != avoided)
        seen[edge.to] = true;
  return seen[to];
}

TEST(FlowGraph, AgreesWithTheDefinitionsOnRandomGraphs) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 1000; ++trial) {
    const Id count = 2 + random() % 10;
    Edges edges(count + random() % (2 * std::size_t{count}));
    for (auto& edge : edges)
      edge = {static_cast<Id>(random() % count), static_cast<Id>(random() % count)};
    const FlowGraph graph(count, edges);
    for (const Id above : graph.order())
      for (const Id below : graph.order())
        ASSERT_EQ(graph.dominates(above, below), !reaches(edges, count, 0, below, above));
    for (Id loop = 0; loop < graph.loops().size(); ++loop)
      for (const Id block : graph.order()) {
        const Id header = graph.loops()[loop].header;
        bool inside = block == header;
        for (const auto& edge : edges)
          inside |= edge.to == header && graph.position(edge.from) != FlowGraph::none &&
                    graph.dominates(header, edge.from) &&
                    reaches(edges, count, block, edge.from, header);
        ASSERT_EQ(graph.loopContains(loop, block), inside);
      }
  }
}

TEST(FlowGraph, HandlesDeepNests) {
  constexpr Id count = 200000;
  Edges edges;
  for (Id block = 0; block + 1 < count; ++block)
    edges.push_back({block, block + 1});
  for (Id block = 0; block < count / 2; ++block)
    edges.push_back({count - 1 - block, block});
  const FlowGraph graph(count, edges);
  EXPECT_EQ(graph.loopDepth(count / 2), count / 2);
  EXPECT_EQ(graph.immediateDominator(count - 1), count - 2);
}

} // namespace
} // namespace nj
