// What depends on what in a configured CMake project, read from its build.ninja.
//
// CMake's file API would not say which targets `all` builds, nor which files a custom command
// makes.
#pragma once

#include "harness/support/text.h"

#include <cstdint>
#include <map>
#include <set>

namespace nightjar {

class BuildGraph {
public:
  struct Edge {
    std::string rule;
    Strings outputs;
    /// What the command is given, what else it reads, and what only has to be built before it.
    Strings inputs;
    Strings implicitInputs;
    Strings predecessors;

    bool compiles() const { return contains(rule, "_COMPILER__"); }
    bool linksExecutable() const { return contains(rule, "_EXECUTABLE_LINKER__"); }
  };

  enum class Reach : std::uint8_t { Contents, Predecessors };

  BuildGraph() = default;
  explicit BuildGraph(std::string_view manifest);

  const std::vector<Edge>& edges() const { return edges_; }
  /// Nothing for a source.
  const Edge* maker(const std::string& file) const;
  /// The edges that make `goals` and all that goes into them, or also all that comes before them.
  std::set<const Edge*> closure(Strings goals, Reach reach) const;
  /// The files that a goal stands for, through any phony names.
  Strings filesOf(const std::string& goal) const;

private:
  std::vector<Edge> edges_;
  std::map<std::string, std::size_t> makers_;
};

} // namespace nightjar
