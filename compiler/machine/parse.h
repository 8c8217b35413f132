// Reads the text of machine/print.h, so that tests can show their machine code.
//
// A virtual register's class is given at its def, and is otherwise the target's first. Symbols are
// numbered in the order of their first mention. A block's frequency may be left out, and
// `clobbers call` stands for all that a call overwrites.
#pragma once

#include "compiler/machine/function.h"

namespace nj {

/// Resets the function first. Throws std::invalid_argument, quoting the line, on text that it
/// cannot read; whether the code makes sense is for the verifier to say.
void parseFunction(std::string_view text, Function& function);

} // namespace nj
