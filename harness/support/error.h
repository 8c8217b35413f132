// The three ways a command ends early. Each has its own exit status, and none of them ever says
// anything about a commit: a compiler's own failures are results, not exceptions.
#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace nightjar {

/// Wrong usage or input, which the user can mend. Exit status 2.
class InputError : public std::runtime_error {
public:
  template <typename... Args>
  explicit InputError(fmt::format_string<Args...> text, Args&&... args)
      : std::runtime_error(fmt::format(text, std::forward<Args>(args)...)) {}
};

/// A fault of the infrastructure: full disk, missing tool, lost database. Exit status 3.
class Fault : public std::runtime_error {
public:
  template <typename... Args>
  explicit Fault(fmt::format_string<Args...> text, Args&&... args)
      : std::runtime_error(fmt::format(text, std::forward<Args>(args)...)) {}
};

/// Another machine went away, or Slurm took it from us. The same work may well succeed next time.
class LostMachine : public Fault {
public:
  using Fault::Fault;
};

/// A cache was damaged and has been dropped, so the whole command is to be run again. Like the
/// next, it passes code that goes on after errors.
class StartAgain : public std::exception {
public:
  const char* what() const noexcept override { return "a cache is damaged"; }
};

/// Ctrl-C or SIGTERM. Not a runtime_error, so that code which goes on after errors lets it pass.
class Interrupted : public std::exception {
public:
  const char* what() const noexcept override { return "interrupted"; }
};

} // namespace nightjar
