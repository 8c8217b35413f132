// [compiler.NAME.revert]: how far a tested revert may go without a person. docs/reverts.md is its
// reference.
#pragma once

#include <string>

namespace nightjar {

class TomlTable;

/// Starts the name of a revert's branch in our clone.
constexpr const char* revertBranchPrefix = "nightjar-revert-";

struct RevertPolicy {
  /// A revert that may not land is pushed instead.
  enum class Action { Patch, Push, Land };
  Action action = Action::Patch;
  /// Where branches are pushed; empty for the compiler's `repo`.
  std::string remote;
  std::string branchPrefix = revertBranchPrefix;
  /// Run after a push, to open a pull request.
  std::string pullRequest;
  /// Of the revert's commit.
  std::string author = "Nightjar <nightjar@localhost>";
  /// The most later commits that are reverted with a culprit because they depend on it.
  int maxDependents = 5;

  /// Limits on pushing and landing.
  int dailyLimit = 2;
  double maxAgeDays = 3;
  std::string optOutTrailer = "No-Auto-Revert";
};

RevertPolicy readRevertPolicy(const TomlTable& table);

} // namespace nightjar
