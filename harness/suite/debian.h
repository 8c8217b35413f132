// Source packages from whichever Debian archive this machine already uses. apt runs with a private
// state folder and source list, so no system file changes and no root is needed.
#pragma once

#include "harness/support/files.h"

namespace nightjar {

/// Downloads one tarball of a source package, from any version of it, into `destination`.
void fetchDebianSource(const std::string& package, const std::string& file, const Path& destination,
                       const Path& aptFolder);

/// The deb-src twins of the entries for `release` in a source list of the one-line kind…
std::string sourceEntriesOfList(const std::string& list, const std::string& release);
/// …and of the deb822 kind.
std::string sourceEntriesOfStanzas(const std::string& stanzas, const std::string& release);

} // namespace nightjar
