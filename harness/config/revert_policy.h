// [compiler.NAME.revert]: how far a tested revert may go without a person.
#pragma once

#include <string>

namespace nightjar {

class TomlTable;

struct RevertPolicy {
  enum class Action { Patch, Push, Land };
  Action action = Action::Patch;
  /// Where branches are pushed; empty for the compiler's `repo`.
  std::string remote;
  /// Run after a push, to open a pull request.
  std::string pullRequest;
  /// Limits on landing.
  int dailyLimit = 2;
  double maxAgeDays = 3;
  std::string optOutTrailer = "No-Auto-Revert";
};

RevertPolicy readRevertPolicy(const TomlTable& table);

} // namespace nightjar
