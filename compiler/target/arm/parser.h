// ARM's side of the assembler: unified and pre-unified ARM-mode syntax, as GNU as takes it.
#pragma once

#include "compiler/assembler/syntax.h"

namespace nj::arm {

const assembler::Syntax& syntax();

} // namespace nj::arm
