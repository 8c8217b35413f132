// A hash of the contents of a folder that may hold gigabytes, as llvm-test-suite does.
//
// Each file's hash is kept in the state folder beside its size, inode and times, so a night reads
// only the files that have changed, and a fresh checkout of the same files has the same key.
#pragma once

#include "harness/support/files.h"

namespace nightjar {

/// Of a folder or a single file. It follows links, and leaves out what tools scatter in a source
/// tree: .git, __pycache__, CMake's build folders and the state folder.
std::string treeKey(const Path& tree, const Path& stateFolder);

} // namespace nightjar
