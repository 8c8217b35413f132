// One program of a suite, with its manifest checked and its globs expanded.
#pragma once

#include "harness/support/files.h"
#include "harness/support/text.h"

namespace nightjar {

struct Program {
  /// "<suite>/<program>".
  std::string test;
  /// The compiler's working folder. All paths below are relative to it, which keeps __FILE__, and
  /// so the executable, the same wherever the suite lies.
  Path folder;
  Strings sources;
  Strings flags;
  Strings libraries;
  /// The sources on which the compiler's own instructions are counted.
  Strings compileSample;

  Strings arguments;
  /// Files that are copied into the folder where the program runs.
  Strings inputs;
  std::string standardInput;
  std::string expectedOutput;
  int expectedExit = 0;
  std::string filter;

  double timeout = 60;
  std::uint64_t memoryLimit = std::uint64_t{2} << 30;
  std::uint64_t outputLimit = std::uint64_t{64} << 20;
  int processLimit = 32;

  /// Hashes of all that goes into compiling it, and into running and checking it.
  std::string compileKey;
  std::string runKey;
};

using Programs = std::vector<const Program*>;

} // namespace nightjar
