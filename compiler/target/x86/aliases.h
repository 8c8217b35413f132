// Other spellings of x86's instructions. A missing size suffix is no alias: the parser tries each.
#pragma once

#include "compiler/assembler/matcher.h"

namespace nj::x86 {

const MatchTables& matchTables();

} // namespace nj::x86
