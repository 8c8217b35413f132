// The constants that a function loads relative to the program counter.
//
// A core load reaches 4 KB either way and a VFP load 1 KB. Code is emitted in one pass, so the pool
// keeps the last offset at which its waiting entries can still be placed, and the emitter places
// them before it gets there. A load shares any entry of its value that it can reach, waiting or
// placed.
#pragma once

#include "compiler/mc/object.h"

#include <optional>

namespace nj::arm {

struct Literal {
  /// The bits, or the symbol's addend.
  std::int64_t value;
  SymbolId symbol = noSymbol;
  std::uint8_t fixupKind = Fixup::Absolute;
  std::uint8_t bytes = 4;
  bool isForVfp = false;
  /// For a kind of fixup that is relative: the offset in the section from which to measure.
  std::optional<std::int64_t> origin;

  bool operator==(const Literal&) const = default;
};

class LiteralPool {
public:
  LiteralPool(Object& object, SectionId section, unsigned functionNumber)
      : object_(object), sectionId_(section), section_(object.sections[section]),
        functionNumber_(functionNumber) {}

  /// Points the load that ends the section at an entry, now or later, and returns its number.
  unsigned addLoad(const Literal& literal);
  std::string label(unsigned entry) const;
  /// For an entry with an origin: the label of the instruction that adds the program counter to it.
  std::string originLabel(unsigned entry) const;

  bool isEmpty() const { return loads_.empty(); }
  /// Whether the entries can wait while the section grows by `codeBytes` and the pool by
  /// `literalBytes`, and then for a branch round them.
  bool canWait(std::uint64_t codeBytes, std::uint64_t literalBytes) const {
    return static_cast<std::int64_t>(section_.bytes.size() + codeBytes + literalBytes + 4) <=
           std::min(vfpLimit_, coreLimit_ - vfpBytes_);
  }
  /// Appends the waiting entries. Execution must not run into them.
  void place();
  /// Lets no later load use the entries that are placed.
  void forget() { firstInReach_ = firstWaiting_; }

private:
  static constexpr std::int64_t noLimit = std::int64_t{1} << 62;

  struct Entry {
    Literal literal;
    std::int64_t offset = 0;
  };
  struct Load {
    std::int64_t offset;
    unsigned entry;
  };

  unsigned entryFor(const Literal& literal, std::int64_t load);
  void placeEntry(unsigned number);
  void listEntry(unsigned number);
  void patch(Load load);

  Object& object_;
  SectionId sectionId_;
  Section& section_;
  unsigned functionNumber_;
  std::vector<Entry> entries_;
  /// Entries before the first are behind the reach of any load; from the second on they wait.
  unsigned firstInReach_ = 0;
  unsigned firstWaiting_ = 0;
  std::vector<Load> loads_;
  /// VFP entries are placed first. For each kind: its size, and the last offset it may start at.
  std::int64_t vfpBytes_ = 0;
  std::int64_t coreBytes_ = 0;
  std::int64_t vfpLimit_ = noLimit;
  std::int64_t coreLimit_ = noLimit;
};

} // namespace nj::arm
