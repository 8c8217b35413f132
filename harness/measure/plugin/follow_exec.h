// QEMU hands a guest's execve to the host, and the new program runs uncounted. For a guest of the
// host's own architecture we start the new program under QEMU instead, so that a compiler is
// counted through its driver, its wrapper scripts and all their children, whatever they are.
#pragma once

#include <string>
#include <vector>

namespace nightjar::plugin {

struct Continuation {
  enum class Kind {
    /// The execve is going to fail, and the guest goes on.
    Fails,
    /// It starts a program that this QEMU cannot run.
    Escapes,
    /// `words` runs the same program under QEMU.
    Followed,
  } kind;
  std::vector<std::string> words;
};

/// Notes how QEMU was called, which must be `qemu OPTION... -0 NAME PROGRAM ARGUMENT...`.
bool rememberCommandLine();

Continuation continueUnderQemu(std::string program, std::vector<std::string> arguments);

} // namespace nightjar::plugin
