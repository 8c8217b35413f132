// An object file cut into the smallest pieces that its relocations tell apart: each function, and
// each variable that is only ever reached through its own symbol. Variables that are reached by
// offsets into their section stay together as one piece.
#pragma once

#include "bisect/explain/object_file.h"
#include "harness/support/text.h"

#include <set>

namespace nightjar::explain {

struct Piece {
  enum class Kind {
    Code,
    Constant,
    Variable,
    /// A list of constructors or destructors, which nothing refers to.
    Startup,
  };

  /// One relocation inside the piece.
  struct Reference {
    std::size_t table;
    std::size_t entry;
    /// The piece that it leads to, if that is known.
    std::optional<std::size_t> target;
  };

  Kind kind;
  std::size_t section;
  std::uint64_t start;
  std::uint64_t end;
  /// The functions or variables in it.
  Strings names;
  /// Equal for pieces of two objects that can stand in for each other. Empty for what serves only
  /// the code beside it: strings, jump tables, and the cold part of a function.
  std::string key;
  /// Whether it has its section to itself.
  bool alone = false;
  /// Whether it is data that points into the middle of a function.
  bool holdsLabels = false;
  std::vector<Reference> references;

  /// For code, the function of which it is a part.
  std::string owner() const;
};

class Pieces {
public:
  /// The data sections in `undivided` are not cut.
  Pieces(const ObjectFile& object, const std::set<std::string>& undivided);

  const std::vector<Piece>& all() const { return pieces_; }
  /// The piece that a symbol stands for, or lies in.
  std::optional<std::size_t> of(const ObjectFile::Symbol& symbol) const;

private:
  void cutCode(std::size_t section, const std::vector<ObjectFile::Symbol>& symbols);
  void cutData(std::size_t section, const std::vector<ObjectFile::Symbol>& symbols, bool undivided);
  void addReferences(std::size_t table);
  std::optional<std::size_t> at(std::size_t section, std::uint64_t offset) const;

  const ObjectFile& object_;
  /// By section, then by start.
  std::vector<Piece> pieces_;
};

/// The names of the sections that relocations reach by an offset rather than a variable's symbol.
std::set<std::string> sectionsReachedByOffset(const ObjectFile& object);

} // namespace nightjar::explain
