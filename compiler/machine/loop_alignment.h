// Asks for padding before the first block of each hot loop. Padding that is fallen into is
// executed, so a loop must go round several times for each time that it is entered that way.
#pragma once

#include "compiler/machine/function.h"

namespace nj {

/// For laid-out code.
void alignLoops(Function& function, std::uint8_t alignmentLog);

} // namespace nj
