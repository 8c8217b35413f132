// Runs a program on a board, and times it there.
//
// The board needs nothing of ours, only a shell and a few tools that BusyBox has. Files stay on it
// under their SHA-256, and are checked before each run, since memory cards do rot. One lock on the
// board covers copying and running, for every user and machine that reaches it.
#pragma once

#include "harness/config/target.h"
#include "harness/measure/program.h"
#include "harness/support/process.h"

namespace nightjar {

/// What went on there, as if `arguments` had been given to the executable here. A board that cannot
/// be reached, or drops the connection, is tried again and is then a Fault. `peakBytes` is 0 if the
/// board cannot tell.
Outcome runOnBoard(const Board& board, const Program& program, const Path& executable,
                   const Strings& arguments);

/// Its processor and kernel.
std::string describeBoard(const Board& board);

} // namespace nightjar
