// Gives registers to pieces of values, each of which starts as one piece.
//
// Long pieces choose first, while there is still room for them, and those within a block follow in
// the order of their code. A piece that finds nothing free evicts pieces of lower density, which
// queue again. If it cannot, it waits until the rest are placed and is then split round them. Each
// split makes denser pieces, and one that covers a single use evicts any other, so this ends.
#pragma once

#include "compiler/regalloc/occupancy.h"

namespace nj {

/// Without `split`, a value that finds no register is reloaded for each use.
void assignRegisters(const Function& function, LiveRanges& ranges, Occupancy& occupancy,
                     bool split);

} // namespace nj
