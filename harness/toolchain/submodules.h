// Submodules, checked out without `git submodule`, which asks the network at every checkout and
// knows only the URL that the commit names.
//
// Each place from which a submodule can be had is a Repository with a clone of ours. A commit that
// one of those clones holds needs no fetch. Otherwise the places are asked in turn: the copy inside
// a watched repository on this machine, the URL that the commit names, and the URLs that the newest
// commits name, in case the submodule has moved since.
#pragma once

#include "harness/toolchain/repository.h"

#include <map>

namespace nightjar {

/// The submodules' commits by path; only those among `paths`, if there are any.
std::map<std::string, std::string> gitlinks(const Path& repository, const std::string& commit,
                                            const Strings& paths = {});

/// Removes the checkouts of the submodules that `workTree` has and `commit` has not.
void removeOldSubmodules(const std::string& commit, const Path& workTree);

/// `workTree` must be at `commit`.
void checkOutSubmodules(const Repository& parent, const std::string& commit, const Path& workTree,
                        bool clean);

/// A submodule's URL, which is relative to `base` if it starts with ./ or ../.
std::string resolveSubmoduleUrl(std::string base, std::string url);

} // namespace nightjar
