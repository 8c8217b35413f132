// Shows an instruction's bytes beside it, in llvm-mc's notation, so that the two can be compared.
#pragma once

#include "compiler/mc/emitter.h"

namespace nj::assembler {

/// Pads the line and adds `# encoding: [0xe8,A,A,A,A]`. A letter stands for the bits of a fixup,
/// which gets a line of its own. `object` names their symbols.
void appendEncoding(std::string& line, char comment, std::string_view bytes,
                    std::span<const Fixup> fixups, const Object& object);

} // namespace nj::assembler
