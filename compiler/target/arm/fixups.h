// The places in ARM code and data that wait for a symbol, and their relocations, as "ELF for the
// Arm Architecture" gives them. The addend lies in the place.
#pragma once

#include "compiler/mc/emitter.h"
#include "compiler/target/arm/instructions.h"

namespace nj::arm {

/// An instruction that reads the program counter sees its own address plus this.
constexpr std::int64_t pcAhead = 8;

namespace fixup {
enum : std::uint8_t {
  /// The linker may turn a call, which is unconditional, into one that changes the instruction set;
  /// for a jump it needs a veneer.
  Call = Fixup::FirstOfTarget,
  ExchangingCall,
  ConditionalCall,
  Jump,
  /// Only a suffix of a branch's target, which changes nothing.
  Plt,
  /// A label, as a distance from the program counter.
  Label12,
  Label8,
  LabelVfp,
  LabelAddress,
  FarLabelAddress,
  /// An immediate or an offset that is known only after layout.
  LateImmediate,
  LateOffset12,
  LateOffset8,
  LateOffsetVfp,
  LateNumber24,
  LateShift,
  Lower16,
  Upper16,
  RelativeLower16,
  RelativeUpper16,
  /// Words of data. A distance within a section is known, unless another file may replace its end.
  Distance,
  WeakDistance,
  GotBase,
  GotEntry,
  FromGotBase,
  Target1,
  Target2,
  Relative31,
  FromStaticBase,
  ThreadDescriptor,
  ModuleDescriptor,
  InThreadBlock,
  /// Makes the linker keep the symbol.
  Dependency,
};
} // namespace fixup

std::span<const FixupRow> fixupRows();
/// For a label or an unknown number in that field of the instruction; Fixup::Absolute if the field
/// can hold neither.
std::uint8_t fixupKindOf(const Instruction& instruction, std::uint8_t field);

/// See Emitter.
std::uint32_t relocationType(const Fixup& fixup);
void storeAddend(const Fixup& fixup, char* place);
void refine(Fixup& fixup, const Symbol& symbol, bool subtractsPlace);
std::optional<std::uint32_t> relocationNamed(std::string_view name);

/// For a branch to `distance` bytes after itself.
constexpr bool branchReaches(std::int64_t distance) {
  return distance % 4 == 0 && distance - pcAhead >= -(1 << 25) && distance - pcAhead < 1 << 25;
}

void setBits(char* place, std::uint32_t bits);

} // namespace nj::arm
