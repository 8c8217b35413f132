// The one place that starts child processes. Every command runs under nj-guard, in a process group
// of its own, and nothing that it started is alive when run() returns or nightjar is killed.
#pragma once

#include "harness/support/environment.h"
#include "harness/support/files.h"
#include "harness/support/guard/protocol.h"
#include "harness/support/text.h"

#include <optional>

namespace nightjar {

using guard::Ending;

struct Command {
  /// The first word is looked up on $PATH unless it has a slash.
  Strings words;
  /// What the program sees as argv[0], if not the first word.
  std::string name;
  Path folder = ".";
  Environment environment = inheritedEnvironment();
  /// Standard input: this text, or else the file.
  std::optional<std::string> input;
  Path inputFile = "/dev/null";
  /// If set, both output streams go to this file.
  Path logFile;
  /// A folder that the command can reach as handedFolderPath(), whatever its account.
  Path handedFolder;
  guard::Request limits;
  /// Set for what a compiler under test produced: if it is no valid program, that is an Outcome.
  bool mayBeInvalid = false;
  /// Stops the command when it has printed more than this.
  std::size_t outputBytes = std::size_t{1} << 30;
};

struct Outcome : guard::Report {
  std::string output;
  /// Only the start and the end of a long error stream.
  std::string errors;

  bool succeeded() const { return ending == Ending::Exited && code == 0; }
  /// "exit status 1", "signal 11 (Segmentation fault)", "stopped after 60 s".
  std::string describe() const;
};

/// The words that run `script` with `sh -c`.
Strings shell(const std::string& script);
std::string handedFolderPath();

/// A command that cannot be started is a Fault; anything that it does is an Outcome.
Outcome run(const Command& command);

/// A command that runs beside us for as long as this object lives. It needs a `logFile`.
class Service {
public:
  explicit Service(const Command& command);
  ~Service();
  Service(const Service&) = delete;
  Service& operator=(const Service&) = delete;

  bool isRunning() const;

private:
  Descriptor channel_;
  int guard_;
};

/// The output of a command that must succeed; otherwise a Fault saying "cannot <purpose>".
std::string runChecked(const Command& command, std::string_view purpose);
/// The same for one that has been run.
std::string checkedOutput(const Command& command, Outcome outcome, std::string_view purpose);

} // namespace nightjar
