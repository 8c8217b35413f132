// A target: how to build for a machine, and how to run what was built.
#pragma once

#include "harness/support/text.h"

#include <cstdint>
#include <vector>

namespace nightjar {

/// A machine that is reached over ssh.
struct Board {
  std::string host;
  /// The command, without the host.
  Strings ssh;
  /// On the board: where files are kept, how many bytes of them, and the words before a program.
  std::string folder = ".cache/nightjar";
  std::uint64_t cacheBytes = 200'000'000;
  Strings launcher;
  /// The QEMU command that counts the same executables here; none if they are not counted.
  Strings emulator;
};

struct Target {
  std::string name;
  /// For every compiler, when compiling and linking.
  Strings flags;
  Strings linkFlags;

  /// Built-in foreign targets only: the GNU triple of the cross libc, and what each kind of driver
  /// must be told.
  std::string triple;
  Strings clangFlags;
  Strings gccFlags;
  /// The packages with the C library and start files.
  std::string packages;

  /// The words before the executable; none to run it directly.
  Strings run;
  /// Whether run times and memory are an emulator's, and so raise no alarm.
  bool emulated = false;
  /// A regular expression whose first group reads `metric` from a line of the output.
  std::string pattern;
  std::string metric;
  /// Nightjar itself then leaves `run` to reproducers.
  std::optional<Board> board;

  bool runsUnderQemu() const;
  /// The QEMU command that counts this target's instructions; none if they cannot be counted.
  Strings counter() const;
};

const std::vector<Target>& builtInTargets();

/// The QEMU command that runs this machine's own programs.
Strings hostEmulator();

} // namespace nightjar
