// Joins word loads, or stores, of neighbouring addresses into ldm, stm, ldrd and strd. It takes the
// registers as the allocator left them, so it needs them to ascend with the addresses.
//
// ARMv6 wants all four aligned to a word, and no more.
#pragma once

#include "compiler/machine/function.h"

namespace nj::arm {

void mergeAccesses(Function& function);

} // namespace nj::arm
