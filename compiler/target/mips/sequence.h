// A function as the words that it will be, between machine IR and bytes.
//
// Composite instructions have come apart here and every jump has its delay slot, which machine IR
// cannot express. A branch names the index of the item that it goes to, so items keep their places
// once their block is complete: one that moves is copied, and left behind as Removed.
#pragma once

#include "compiler/target/mips/encoder.h"

namespace nj::mips {

/// Registers that are never operands lend their units to what else orders instructions.
constexpr UnitMask flagsUnit = 1;
constexpr UnitMask memoryUnit = unitsOf(K0);
constexpr UnitMask hiAndLoUnit = unitsOf(K1);

struct Item {
  static constexpr std::uint32_t none = ~std::uint32_t{0};
  enum class Kind : std::uint8_t { Word, Removed, CallFrame, Assembly };

  Word word;
  Kind kind = Kind::Word;
  /// It changes the frame, and nothing may pass it.
  bool isPinned = false;
  /// A branch that cannot reach its target.
  bool isFar = false;
  std::uint32_t location = 0;
  std::uint32_t target = none;
  /// Its size; for inline assembly, the most that is likely.
  std::uint32_t bytes = 4;
  UnitMask reads = 0;
  UnitMask writes = 0;
  /// Of a CallFrame or an Assembly.
  const Instruction* source = nullptr;

  bool has(std::uint32_t anyProperty) const { return rowOf(word.opcode).has(anyProperty); }
  /// Whether it can stand in a delay slot.
  bool isPlain() const { return kind == Kind::Word && !has(Delayed); }
};

/// With what it reads and writes.
Item itemOf(const Word& word);

struct Sequence {
  /// A branch to a block.
  struct Edge {
    std::uint32_t item;
    const Instruction* branch;
    /// Where control goes if the branch is not taken and no jump follows it; or null.
    const Block* fallsInto;
    bool hasEmptySlot;
  };
  struct Span {
    std::uint32_t start = Item::none;
    std::uint32_t end = 0;
    /// How many branches lead to it, with one for falling into it and two for any other way.
    std::uint32_t entrances = 0;
  };
  struct Table {
    SymbolId label;
    std::uint32_t id;
  };

  std::vector<Item> items;
  std::vector<Edge> edges;
  /// By block id.
  std::vector<Span> blocks;
  std::vector<Table> tables;
  /// A label for the first item, if one is needed.
  SymbolId start = noSymbol;
};

/// What a far branch adds to its own word and delay slot.
constexpr std::uint32_t farBranchBytes = 28;

/// Fills delay slots from their own blocks. `number` makes labels unique.
Sequence unfold(const Function& function, unsigned number, Object& object, SectionId section);

/// Appends a jump and its slot, into which it moves one of the items from `floor` on if it can.
/// Gives the jump's index, and whether the slot is filled.
std::pair<std::uint32_t, bool> appendJump(std::vector<Item>& items, std::size_t floor,
                                          const Item& jump);

/// Fills the slots that are left, from the blocks that follow. Far branches must be marked.
void fillSlotsFromSuccessors(Sequence& sequence, const Function& function);

} // namespace nj::mips
