// A suite folder and its suite.toml. docs/suites.md is the reference.
#pragma once

#include "harness/config/config.h"
#include "harness/measure/program.h"

namespace nightjar {

struct Suite {
  /// A benchmark program or a CMake project stands here for all its tests.
  std::vector<Program> programs;
  /// The tests whose sources could not be had, and why.
  std::map<std::string, std::string> skipped;
};

/// The names that a manifest gives. Below a group there are tests that show only once it is built.
struct Outline {
  Strings programs;
  Strings groups;
};

/// Whether the test's name is the group's, a slash, and more.
bool isBelow(const std::string& test, const std::string& group);
/// Whether `only` is empty, or names the test or something above it.
bool selects(const Strings& only, const std::string& test);

/// Checks a manifest and the suite's own files, without downloading anything.
Outline checkSuite(const SuiteReference& reference);

/// Downloads what is missing. With `only`, just those tests are loaded.
Suite loadSuite(const SuiteReference& reference, const Path& stateFolder, const Strings& only = {});

/// Sets the keys of a program whose other fields are filled in.
void computeKeys(Program& program);

} // namespace nightjar
