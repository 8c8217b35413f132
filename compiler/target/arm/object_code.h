// What the parts of ARM's emitter share.
#pragma once

#include "compiler/target/arm/fixups.h"

namespace nj::arm {

/// What else the symbol of an LDRlit can stand for, if it is thread-local.
namespace reference {
constexpr Operand::Reference own(unsigned number) {
  return static_cast<Operand::Reference>(static_cast<unsigned>(Operand::Reference::FirstOfTarget) +
                                         number);
}
/// Its distance from the thread pointer, as the global offset table has it.
constexpr Operand::Reference threadOffsetEntry = own(0);
/// The address of the argument by which __tls_get_addr finds it, or its module's variables.
constexpr Operand::Reference threadDescriptor = own(1);
constexpr Operand::Reference moduleDescriptor = own(2);
/// Its distance from the start of those.
constexpr Operand::Reference inThreadBlock = own(3);
} // namespace reference

/// Mapping symbols, by which linkers and disassemblers tell instructions from data.
constexpr std::string_view codeMarker = "$a";
constexpr std::string_view dataMarker = "$d";

inline void appendWord(Section& section, std::uint32_t word) {
  section.bytes.append(reinterpret_cast<const char*>(&word), sizeof word);
}

/// See Emitter::emitFunction.
void emitCode(const Function& function, unsigned number, Object& object, SectionId section);

} // namespace nj::arm
