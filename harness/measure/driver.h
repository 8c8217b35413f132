// Calls one build of a compiler for one job: which flags, and what its endings mean.
#pragma once

#include "harness/config/config.h"
#include "harness/measure/counter.h"
#include "harness/measure/program.h"
#include "harness/support/process.h"
#include "harness/toolchain/build.h"

namespace nightjar {

class Driver {
public:
  /// One call of the compiler.
  struct Step {
    Status status = Status::Pass;
    std::string detail;
    double seconds = 0;
    double peakBytes = 0;
  };

  Driver(const Build& build, const Job& job, double timeout);

  Step compile(const Program& program, const std::string& source, const Path& object) const;
  Step link(const Program& program, const Strings& objects, const Path& executable) const;
  /// The instructions that the compiler and all its children execute on one file.
  std::optional<Count> countCompile(const Program& program, const std::string& source,
                                    const Counter& counter) const;

private:
  void addTargetFlags();
  std::string ask(const std::string& question) const;
  Strings compileWords(const Program& program, const std::string& source, const Path& object) const;
  Command command(const Program& program, Strings words, const Path& output) const;
  Step call(const Program& program, const Strings& words, const Path& output) const;

  const Build& build_;
  const Job& job_;
  double timeout_;
  Strings flags_;
  Strings linkFlags_;
};

/// Throws a Fault naming the packages if a built-in target's C library is not installed.
void requireTargetLibraries(const Target& target);

} // namespace nightjar
