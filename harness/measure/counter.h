// Exact instruction counts: how to call QEMU with our plugin, and how to read what it wrote.
#pragma once

#include "harness/measure/result.h"
#include "harness/support/files.h"
#include "harness/support/text.h"

namespace nightjar {

class Counter {
public:
  /// `emulator` is a QEMU command without the program. A QEMU that is missing, or that cannot load
  /// the plugin, is a Fault.
  explicit Counter(Strings emulator);

  /// Names the emulator, its version, its CPU and our way of counting.
  const std::string& method() const { return method_; }

  /// Runs `words` and counts by address, into `countFile`. If `clocked`, the program's clocks show
  /// instructions, and only what it times is counted.
  Strings countProgram(const Strings& words, const Path& countFile, bool clocked = false) const;
  /// Runs a command of this machine and counts it with all its children.
  Strings countFamily(const Strings& words, const Path& countFile) const;

private:
  Strings prefix(const Path& countFile, std::string_view options) const;

  Strings emulator_;
  std::string method_;
};

/// Nothing if the count is missing or incomplete. With an executable, split by its functions.
std::optional<Count> readCount(const Path& countFile, const Path& executable = {});

} // namespace nightjar
