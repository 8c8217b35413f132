#pragma once

#include "compiler/mc/object.h"

namespace nj::mips {

/// See Emitter::emitFunction().
void emitCode(const Function& function, unsigned number, Object& object, SectionId section);

/// Aligns the standard sections, and adds the one that tells the linker which architecture the code
/// needs.
void finishObject(Object& object, std::uint8_t level, std::uint8_t release);

} // namespace nj::mips
