// ARM's constraints and operand modifiers, and how much room inline assembly can take.
#pragma once

#include "compiler/target/inline_assembly_hooks.h"

namespace nj::arm {

struct AssemblyExtent {
  /// At most. Nothing if a directive or a macro makes that unknown.
  std::optional<std::uint64_t> bytes;
  /// It may have an `ldr r0, =value`, and so need a literal pool after it.
  bool poolsValues;
};

AssemblyExtent extentOf(std::string_view text);

} // namespace nj::arm
