// The operands of system, coprocessor and VFP instructions that are written as words or floats.
#pragma once

#include "compiler/assembler/cursor.h"
#include "compiler/target/arm/fields.h"

namespace nj::arm {

/// What a plain field holds for the word at the cursor. Leaves the cursor if that is none.
std::optional<std::int64_t> takeNamedOperand(Field field, assembler::Cursor& cursor);
/// Whether a plain field may be written as a number.
bool takesNumbers(Field field);

std::optional<double> takeFloat(assembler::Cursor& cursor);

} // namespace nj::arm
