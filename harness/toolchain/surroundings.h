// What surrounds a compiler: the tools and libraries of this machine that shape its results.
//
// No list can be complete, since a compiler may call anything. These keys catch the usual cases
// before a night starts; measuring the previous revision again before any blame catches the rest.
#pragma once

#include "harness/config/config.h"

namespace nightjar {

/// The same for every build and compile, so that equal sources give equal bytes.
constexpr const char* sourceDateEpoch = "1704067200";

Environment compilerEnvironment(const CompilerConfig& compiler);

/// The scripts and programs that a shell command names by a full path, or one from the home folder.
/// They get mended between two tries. Other files may be the command's own logs.
Strings hashScriptsNamedIn(const std::string& command);

/// Changes with the host compilers, the programs and scripts that the recipe names, and CFLAGS and
/// its like.
std::string buildToolsKey(const CompilerConfig& compiler, const Environment& environment);

/// Changes with the assemblers, linkers and compilers on $PATH, the target's C library and run
/// command, and the compiler's `tools`.
std::string surroundingsKey(const CompilerConfig& compiler, const Target& target);

/// Changes with what only C++ programs use: the C++ drivers on $PATH and the libraries below.
std::string cxxSurroundingsKey(const Target& target);
/// The files of GCC's C++ library, and of Google Benchmark, that are installed for a target.
std::vector<Path> cxxLibraries(const Target& target);
std::vector<Path> benchmarkLibraries(const Target& target);

/// Where a built-in target's C library is, or this machine's own.
std::vector<Path> libraryFolders(const Target& target);

} // namespace nightjar
