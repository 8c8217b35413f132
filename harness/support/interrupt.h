// Turns Ctrl-C, SIGTERM and SIGHUP into an Interrupted exception at the next wait, so that scratch
// folders are removed on the way out. A second signal ends the process at once.
#pragma once

namespace nightjar {

void catchInterrupts();
/// The signal that arrived, or 0.
int interruptSignal();
void throwIfInterrupted();
/// Becomes readable on an interrupt; -1 before catchInterrupts().
int interruptDescriptor();
/// Sleeps, or throws Interrupted.
void sleepFor(double seconds);

} // namespace nightjar
