#include "harness/suite/build_graph.h"

namespace nightjar {
namespace {

/// "OUTPUTS [| OUTPUTS]: RULE INPUTS [| INPUTS] [|| INPUTS]", where $ escapes the next character.
BuildGraph::Edge parseEdge(std::string_view line) {
  BuildGraph::Edge edge;
  Strings* list = &edge.outputs;
  std::string word;
  const auto endWord = [&] {
    const bool amongOutputs = list == &edge.outputs;
    if (word == "|")
      list = amongOutputs ? list : &edge.implicitInputs;
    else if (word == "||")
      list = &edge.predecessors;
    else if (!amongOutputs && edge.rule.empty())
      edge.rule = word;
    else if (!word.empty())
      list->push_back(word);
    word.clear();
  };
  for (std::size_t i = 0; i < line.size(); ++i) {
    if (line[i] == '$' && i + 1 < line.size()) {
      word += line[++i];
    } else if (line[i] == ':' && list == &edge.outputs) {
      endWord();
      list = &edge.inputs;
    } else if (line[i] == ' ') {
      endWord();
    } else {
      word += line[i];
    }
  }
  endWord();
  return edge;
}

} // namespace

BuildGraph::BuildGraph(std::string_view manifest) {
  constexpr std::string_view keyword = "build ";
  for (const std::string& line : split(manifest, '\n')) {
    if (!line.starts_with(keyword))
      continue;
    edges_.push_back(parseEdge(std::string_view(line).substr(keyword.size())));
    for (const std::string& output : edges_.back().outputs)
      makers_[output] = edges_.size() - 1;
  }
}

const BuildGraph::Edge* BuildGraph::maker(const std::string& file) const {
  const auto found = makers_.find(file);
  return found == makers_.end() ? nullptr : &edges_[found->second];
}

std::set<const BuildGraph::Edge*> BuildGraph::closure(Strings goals, Reach reach) const {
  std::set<const Edge*> reached;
  while (!goals.empty()) {
    const Edge* edge = maker(goals.back());
    goals.pop_back();
    if (edge == nullptr || !reached.insert(edge).second)
      continue;
    append(goals, edge->inputs);
    append(goals, edge->implicitInputs);
    if (reach == Reach::Predecessors)
      append(goals, edge->predecessors);
  }
  return reached;
}

Strings BuildGraph::filesOf(const std::string& goal) const {
  Strings files;
  std::set<const Edge*> seen;
  for (Strings pending = {goal}; !pending.empty();) {
    const std::string name = std::move(pending.back());
    pending.pop_back();
    const Edge* edge = maker(name);
    if (edge == nullptr || !seen.insert(edge).second)
      continue;
    if (edge->rule == "phony")
      append(pending, edge->inputs);
    else
      files.push_back(name);
  }
  return files;
}

} // namespace nightjar
