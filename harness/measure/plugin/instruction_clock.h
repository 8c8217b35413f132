// Clocks that show instructions instead of time, for programs that time themselves.
//
// Google Benchmark runs a loop until its clock says that enough time has passed, so the count of
// the whole process says nothing. With these clocks it chooses the same number of iterations every
// time, and the CPU time that it reports for one iteration is an exact count, with set-up and
// paused stretches left out as the benchmark's author meant. After each clock_gettime of the
// monotonic or a CPU clock, we write our own reading over the kernel's.
#pragma once

#include "harness/measure/plugin/qemu_api.h"

namespace nightjar::plugin {

/// So that the library's default of half a second comes to five million instructions.
constexpr Word nanosecondsPerInstruction = 100;

/// False if we do not know the system calls of QEMU's architecture.
bool chooseClockCalls(const char* architecture);

/// Moves the clocks on. Returns whether a timer is running: one starts at a thread's first reading
/// of a CPU clock, and stops at its second.
bool tick(Word instructions);

/// `clock` and `address` are the first two arguments of any system call.
void beforeSyscall(std::int64_t number, Word clock, Word address, Word guestBase);
void afterSyscall(std::int64_t result);

} // namespace nightjar::plugin
