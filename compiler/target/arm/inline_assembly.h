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

/// The text, between directives that let it use ARMv7 if the function was written for that.
/// Compiled code never does.
std::string withProcessor(std::string text, std::string_view features);

} // namespace nj::arm
