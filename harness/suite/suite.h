// A suite folder and its suite.toml. docs/suites.md is the reference.
#pragma once

#include "harness/config/config.h"
#include "harness/measure/program.h"

namespace nightjar {

struct Suite {
  std::vector<Program> programs;
  /// The tests whose sources could not be had, and why.
  std::map<std::string, std::string> skipped;
};

/// Checks a manifest and the suite's own files, without downloading anything. Returns its tests.
Strings checkSuite(const SuiteReference& reference);

/// Downloads what is missing. With `only`, just those tests are loaded.
Suite loadSuite(const SuiteReference& reference, const Path& stateFolder, const Strings& only = {});

/// Sets the keys of a program whose other fields are filled in.
void computeKeys(Program& program);

} // namespace nightjar
