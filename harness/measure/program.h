// One test of a suite, with its manifest checked and its globs expanded.
#pragma once

#include "harness/support/files.h"
#include "harness/support/text.h"

#include <cstdint>
#include <memory>

namespace nightjar {

struct Project;

struct Program {
  /// All kinds but the last are compiled from `sources`, linked, and given to execute().
  enum class Kind : std::uint8_t {
    Plain,
    /// A Google Benchmark program as a whole. It has the metrics of compiling, and its run only
    /// lists the benchmarks.
    BenchmarkList,
    /// One benchmark of such a program. It has the metrics of running, for one iteration.
    Benchmark,
    /// A test of `project`, which CMake builds and lit runs. It has no `sources`.
    LitTest,
  };

  /// "<suite>/<program>".
  std::string test;
  /// The compiler's working folder. All paths below are relative to it, which keeps __FILE__, and
  /// so the executable, the same wherever the suite lies.
  Path folder;
  Strings sources;
  Strings flags;
  /// For compiling the sources of one language only.
  Strings cFlags;
  Strings cxxFlags;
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

  Kind kind = Kind::Plain;
  /// What Google Benchmark or lit calls it.
  std::string member;
  std::shared_ptr<const Project> project;

  /// Whether its times are those of one iteration, and so may be far below a millisecond.
  bool isPerIteration() const { return kind == Kind::Benchmark; }
  bool hasCxxSource() const;
};

using Programs = std::vector<const Program*>;

bool isCxxSource(const Path& source);

} // namespace nightjar
