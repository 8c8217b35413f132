// The operands that fit their fields, but that the architecture forbids or leaves unpredictable.
#pragma once

#include "compiler/machine/function.h"

#include <optional>

namespace nj::arm {

struct Violation {
  unsigned operand;
  std::string_view message;
};

/// What no encoding can express: a pair that is none, or a tie between different registers.
std::optional<Violation> checkPairs(const Instruction& instruction);
/// That and all else.
std::optional<Violation> checkRestrictions(const Instruction& instruction);

} // namespace nj::arm
