// Mixes two objects of one source, function by function, without the compiler's help.
//
// Both objects are linked. Of each function and variable that they both have, one copy is chosen,
// and every relocation that led to the other copy is bent to it; so static functions call across,
// and static variables exist once. A call within a section has no relocation, so where functions
// share a section, the copy that is not chosen starts with a jump to the one that is.
//
// What only one object has goes with the code that uses it. If that is a variable, all its users
// must come from the same object, and they form one unit.
#pragma once

#include "bisect/explain/isolate.h"
#include "bisect/explain/pieces.h"
#include "bisect/explain/side.h"

#include <map>

namespace nightjar::explain {

class Splice {
public:
  /// What can only be chosen together, and differs between the objects.
  struct Unit {
    Strings functions;
    /// Only if no function differs: the variables whose initial values may.
    Strings variables;
  };

  /// Takes the bytes of two objects. Throws an Obstacle if they cannot be mixed.
  explicit Splice(const Sides<std::string>& objects);
  Splice(const Splice&) = delete;
  Splice& operator=(const Splice&) = delete;

  const std::vector<Unit>& units() const { return units_; }
  /// The bytes of two objects that together replace either original, with these units bad.
  Sides<std::string> mix(const Parts& bad) const;

private:
  /// A piece, numbered through both objects.
  using Node = std::size_t;

  Node node(Side side, std::size_t piece) const;
  Side sideOf(Node node) const;
  const Piece& piece(Node node) const;
  Node root(Node node) const;
  void unite(Node first, Node second);

  void pairUp();
  void uniteUsersOfPrivateState();
  std::string fingerprint(Node start, std::set<Node>& helpers) const;
  void findUnits();

  void bendReferences(Node source, const std::set<Node>& bad, Sides<ObjectFile>& mixed) const;
  void retire(Node unused, Sides<ObjectFile>& mixed) const;

  Sides<ObjectFile> objects_;
  std::set<std::string> undivided_;
  Sides<Pieces> pieces_;
  std::map<Node, Node> twins_;
  /// The global symbols that both objects define, by their indices.
  std::vector<Sides<std::size_t>> globals_;
  /// A forest whose trees are the pieces that are chosen together.
  std::vector<Node> parents_;
  std::vector<Unit> units_;
  std::vector<Node> unitRoots_;
  std::set<Node> differing_;
};

} // namespace nightjar::explain
