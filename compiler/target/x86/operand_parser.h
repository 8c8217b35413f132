// Reads operands in AT&T syntax, before any row is known.
#pragma once

#include "compiler/assembler/syntax.h"
#include "compiler/target/x86/registers.h"

namespace nj::x86 {

struct ParsedOperand {
  enum class Kind : std::uint8_t { Reg, Immediate, Address };

  Kind kind = Kind::Address;
  const char* at = nullptr;
  /// It follows a `*`.
  bool isIndirect = false;
  /// The register itself, or the base of an address.
  Register base = noRegister;
  Register index = noRegister;
  Register segment = noRegister;
  std::uint8_t scale = 1;
  /// The immediate or the displacement.
  assembler::Value value;

  bool isOnlyDisplacement() const {
    return kind == Kind::Address && base == noRegister && index == noRegister;
  }
};

/// Without its percent sign, in any letter case; noRegister if there is none.
Register registerNamed(std::string_view name);

/// Reads all of `text`, or throws SyntaxError.
void parseOperands(std::string_view text, assembler::Host& host, std::vector<ParsedOperand>& into);

} // namespace nj::x86
