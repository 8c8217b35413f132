// Decides which fixups can be filled in now, and what the linker is told of the others.
//
// The rules are llvm-mc's: a relative reference to a local label of the same section needs no
// relocation, and other references to local symbols go through the symbol of their section.
#pragma once

#include "compiler/mc/object.h"

namespace nj {

/// The object must be laid out. Each fixup that is left has no `minus`, and its relocation's type
/// in `explicitType`. Throws LateError.
void resolveFixups(Object& object);

} // namespace nj
