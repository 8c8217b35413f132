// Numbers commits so that each has a greater number than all its ancestors. The number is what
// `git rev-list --count` prints, which is also what LNT's users have been sending as their order,
// so a history can go on with hashes where it had counts.
#pragma once

#include "harness/support/files.h"
#include "harness/support/text.h"

#include <map>

namespace nightjar {

/// The folder in which to read a repository: a path itself, or our clone of a URL, fetched now.
Path readableRepository(const std::string& origin);
bool isRepository(const Path& folder);

/// The numbers of those of `hashes`, whole or abbreviated, that are commits of the repository.
std::map<std::string, std::int64_t> numberCommits(const Path& repository, const Strings& hashes);

} // namespace nightjar
