// Finding the programs that Nightjar calls, and naming the package of one that is missing.
#pragma once

#include "harness/support/files.h"

#include <optional>

namespace nightjar {

/// The folders of $PATH.
std::vector<Path> searchPath();
/// Looks on $PATH, unless `name` has a slash.
std::optional<Path> findTool(const std::string& name);
/// Like findTool, but a missing tool is a Fault that names its package.
Path requireTool(const std::string& name);
/// "install the Debian package X" for a tool that we know, otherwise more general advice.
std::string installAdvice(const std::string& name);
/// A further line for messages in which a shell, make or GCC misses a program; otherwise nothing.
std::string adviceOnMissingTool(const std::string& messages);

} // namespace nightjar
