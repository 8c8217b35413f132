// The one ssh connection to a board, which all commands of this process share.
#pragma once

#include "harness/config/target.h"
#include "harness/support/places.h"
#include "harness/support/process.h"

#include <mutex>

namespace nightjar {

class BoardLink {
public:
  /// What the board said of itself when it was first reached.
  struct Facts {
    /// Processor and kernel. Times from boards that differ in it are never compared.
    std::string description;
    /// A shell command that prints the time in seconds.
    std::string clock;
    /// Whether /usr/bin/time can tell a program's peak memory.
    bool tellsMemory = false;
  };

  static BoardLink& to(const Board& board);

  /// These connect if need be, and throw LostMachine if the board does not answer.
  const Facts& facts();
  /// Runs `script` with sh, and returns what it printed. One that fails is a Fault.
  std::string ask(const std::string& script, const Path& input = "/dev/null");

  explicit BoardLink(Board board) : board_(std::move(board)) {}

private:
  Strings ssh(const Strings& options) const;
  void connect();

  Board board_;
  std::recursive_mutex mutex_;
  ScratchFolder folder_;
  std::optional<Service> master_;
  std::optional<Facts> facts_;
};

/// Whether the messages of a command that ended with 255 are ssh's own.
bool isSshComplaint(const std::string& messages);

} // namespace nightjar
