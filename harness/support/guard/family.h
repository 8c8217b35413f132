// All descendants of this process. The guard is a subreaper, so leaving the process group or
// forking twice does not take a process out of the family.
#pragma once

#include <cstdint>
#include <vector>

#include <sys/types.h>

namespace nightjar::guard {

std::vector<pid_t> descendants();
/// Resident memory of one process; 0 if it is gone.
std::uint64_t residentBytes(pid_t process);
/// The same, but a page that several processes share is divided among them. Much slower.
std::uint64_t proportionalBytes(pid_t process);
/// Collects the children that have ended, and tells whether any is still alive.
bool hasLiveChildren();
/// Kills and collects every descendant, starting with the process group `group`.
void endFamily(pid_t group);

} // namespace nightjar::guard
