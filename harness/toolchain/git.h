// Calling the git program, unmoved by the user's hooks, language and line-ending settings.
#pragma once

#include "harness/support/process.h"

namespace nightjar {

Command gitCommand(const Path& folder, const Strings& arguments);

/// Like run() and runChecked(). If git's complaints prove to come from damage to one of our clones,
/// no answer of git's can be trusted: the clone is marked, and StartAgain is thrown.
Outcome runGit(const Command& command);
std::string checkedGit(const Command& command, std::string_view purpose);
bool isMarkedDamaged(const Path& clone);

/// The trimmed output of a git command that must succeed.
std::string git(const Path& folder, const Strings& arguments);

/// Removes the lock files of a git that was killed. Only for our own repositories, and only while
/// holding the state folder's lock.
void removeGitLocks(const Path& gitFolder);

} // namespace nightjar
