// The [cmake] table of a suite.toml: a CMake project whose tests lit runs.
#pragma once

#include "harness/config/toml_table.h"
#include "harness/measure/program.h"

#include <optional>

namespace nightjar {

struct Project {
  Path source;
  /// For cmake and for lit, after ours.
  Strings options;
  Strings litOptions;
  Path lit;
  /// Globs over the tests' names.
  Strings tests;
  Strings excluded;
  std::optional<Strings> compileSample;
};

/// Checks what can be checked without the project's files or any tool.
void checkProject(const TomlTable& table);

/// Checks that the files and folders that the table names are there.
void findProjectFiles(const TomlTable& table, const Path& folder);

/// CMake, Ninja, Python and, last, lit. A missing one is a Fault.
std::vector<Path> projectTools(const TomlTable& table, const Path& folder);

/// Completes `whole`, which has its folder and limits and stands for all the project's tests. A
/// missing tool is a Fault.
void loadProject(const TomlTable& table, Program& whole, const Path& stateFolder);

/// Whether a glob matches the test, or a folder that holds it.
bool matchesTest(const Strings& globs, const std::string& name);

} // namespace nightjar
