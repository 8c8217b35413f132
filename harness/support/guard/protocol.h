// What nightjar and nj-guard say to each other, over a socket on descriptor 3 of the guard.
//
// nightjar sends one Request and gets one Report. If it stops sending, or dies, the guard ends the
// command and everything that the command started.
#pragma once

#include <cstdint>

namespace nightjar::guard {

constexpr int channel = 3;
/// The command finds the folder handed to it on this descriptor.
constexpr int handedFolder = 4;

enum class Ending : std::uint8_t {
  Exited,
  Signalled,
  Timeout,
  MemoryLimit,
  OutputLimit,
  ProcessLimit,
  NotStarted,
};

/// A zero limit is no limit.
struct Request {
  double seconds = 0;
  std::uint64_t memoryBytes = 0;
  std::uint64_t fileBytes = 0;
  std::uint32_t processes = 0;
  /// The account to switch to, if not zero.
  std::uint32_t user = 0;
  std::uint32_t group = 0;
  /// Fixes the address-space layout and the stack limit.
  bool repeatable = false;
  /// Lets the command's children live on after it has exited.
  bool startsDaemon = false;
  /// Lets the command run to its end, or its limits, even if nightjar is killed.
  bool finishes = false;
};

struct Report {
  Ending ending = Ending::NotStarted;
  /// The exit status, the signal, or the errno that kept the command from starting.
  int code = 0;
  bool leftProcesses = false;
  double seconds = 0;
  std::uint64_t peakBytes = 0;
};

} // namespace nightjar::guard
