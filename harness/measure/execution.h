// Runs a compiled program once and checks what it did.
//
// Everything that the program can see is the same each time: environment, argv[0], the length of
// its path and of its working folder, the kinds of its standard streams, and QEMU's random seed.
#pragma once

#include "harness/config/target.h"
#include "harness/measure/counter.h"
#include "harness/measure/program.h"
#include "harness/support/process.h"

namespace nightjar {

struct Execution {
  Status status = Status::Pass;
  std::string detail;
  std::string outputHash;
  double seconds = 0;
  /// 0 if it is not known.
  double peakBytes = 0;
  /// What the target's pattern read from the output.
  std::optional<double> reading;
  std::optional<Count> count;

  /// Of a benchmark that was not skipped. Its `count` is then that of one iteration too, rounded.
  struct Iteration {
    double seconds = 0;
    /// Of an instruction, if it was counted.
    std::uint64_t thousandths = 0;
  };
  std::optional<Iteration> iteration;
  /// What a BenchmarkList lists.
  Strings benchmarks;
};

/// With a counter, the program runs under it instead of the target's run command.
Execution execute(const Program& program, const Target& target, const Path& executable,
                  const Counter* counter);

/// Pass for a command that ran to its end, whatever its exit status.
Status statusOfEnding(const Outcome& outcome);

/// Says where `actual` first differs from `expected`; empty if it does not. A byte-order mark and
/// CRLF line ends in `expected` are taken for an editor's doing.
std::string describeMismatch(std::string expected, const std::string& actual);

} // namespace nightjar
