#pragma once

#include "compiler/mc/object.h"

namespace nj::mips {

/// See Emitter::emitFunction().
void emitCode(const Function& function, unsigned number, Object& object, SectionId section);

/// The section that tells the linker which architecture the code needs.
void addAbiFlags(Object& object, std::uint8_t level, std::uint8_t release);

} // namespace nj::mips
