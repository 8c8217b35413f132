// Proves an allocation right without knowing how it was made.
//
// Beforehand, it names what each def produces and notes the name that each use reads; a copy only
// passes a name on. Afterwards, dataflow finds the names that each register and spill slot holds on
// every path, and each use must find its own.
#pragma once

#include "compiler/machine/function.h"

#include <map>
#include <unordered_map>

namespace nj {

class AllocationChecker {
public:
  /// Takes the function in SSA form. Its blocks and edges must then stay as they are.
  explicit AllocationChecker(const Function& function);

  /// Throws InternalError, naming an instruction that may read the wrong value.
  void check();

private:
  using Name = std::uint32_t;
  /// A physical register, or a negative number for a slot. Sorted facts thus end with those of the
  /// registers, which change at each instruction without moving those of thousands of slots.
  using Place = std::int64_t;
  using Fact = std::pair<Place, Name>;
  using Facts = std::vector<Fact>;
  struct Renaming {
    Name phi;
    Name input;
  };

  void nameBlock(const Block& block);
  /// A phi that can only give one repeatable result may be repeated too, so it takes that name.
  void seeThroughConstantPhis();
  Name nameOfRepeatable(const Instruction& instruction);
  void overwrite(Facts& facts, UnitMask units) const;
  void copy(Facts& facts, Place to, Place from) const;
  void step(Facts& facts, const Instruction& instruction);
  Facts acrossEdge(const Facts& facts, const Block& from, const Block& to) const;

  const Function& function_;
  /// The reachable blocks, in reverse postorder.
  std::vector<const Block*> order_;
  Name nameCount_ = 0;
  /// By register; those of physical registers change as blocks are named.
  std::vector<Name> names_;
  Facts onEntry_;
  /// By operand, and 0 for one that needs no check.
  std::unordered_map<const Instruction*, std::vector<Name>> expected_;
  /// Of those that commute, as it was.
  std::unordered_map<const Instruction*, Condition> conditions_;
  std::map<std::vector<std::int64_t>, Name> repeatables_;
  /// By the ids of an edge's blocks.
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::vector<Renaming>> phis_;
};

} // namespace nj
