// Emits a laid-out function, with its constants and jump tables.
//
// Everything but the branches is encoded once, into a buffer, beside a list of the places that need
// more than a copy. Branches are then relaxed on that list just as the assembler would relax them,
// so that printed assembly gives the same bytes, and the buffer is copied to the section.
#pragma once

#include "compiler/mc/object.h"

namespace nj::x86 {

void emitCode(const Function& function, unsigned number, Object& object, SectionId section);

} // namespace nj::x86
