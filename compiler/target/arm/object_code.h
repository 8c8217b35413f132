// What the parts of ARM's emitter share.
#pragma once

#include "compiler/mc/object.h"

#include <cstring>

namespace nj::arm {

/// An instruction that reads the program counter sees its own address plus this.
constexpr std::int64_t pcAhead = 8;

/// The 24-bit field of a branch to a symbol. The linker may turn a call, which is unconditional,
/// into one that changes the instruction set; for a jump it needs a veneer.
enum : std::uint8_t { CallFixup = Fixup::FirstOfTarget, JumpFixup };

/// Mapping symbols, by which linkers and disassemblers tell instructions from data.
constexpr std::string_view codeMarker = "$a";
constexpr std::string_view dataMarker = "$d";

constexpr bool branchReaches(std::int64_t distance) {
  return distance % 4 == 0 && distance - pcAhead >= -(1 << 25) && distance - pcAhead < 1 << 25;
}

/// For a branch to `distance` bytes after itself.
constexpr std::uint32_t branchBits(std::int64_t distance) {
  return static_cast<std::uint32_t>((distance - pcAhead) >> 2) & 0xFFFFFF;
}

inline void appendWord(Section& section, std::uint32_t word) {
  section.bytes.append(reinterpret_cast<const char*>(&word), sizeof word);
}

inline void setBits(char* place, std::uint32_t bits) {
  std::uint32_t word = 0;
  std::memcpy(&word, place, sizeof word);
  word |= bits;
  std::memcpy(place, &word, sizeof word);
}

/// See Emitter::emitFunction.
void emitCode(const Function& function, unsigned number, Object& object, SectionId section);

} // namespace nj::arm
