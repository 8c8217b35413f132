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

  /// The first word is `cxx` for C++, if there is one, and otherwise `cc`.
  Strings compileWords(const Program& program, const std::string& source, const Path& object) const;
  Strings linkWords(const Program& program, const Strings& objects, const Path& executable) const;
  /// With the folder, environment and limits of a call that writes `output`.
  Command command(const Program& program, Strings words, const Path& output) const;

  /// The target's and the job's: for every call, and for linking besides.
  const Strings& flags() const { return flags_; }
  const Strings& linkFlags() const { return linkFlags_; }

private:
  void addTargetFlags();
  std::string ask(const std::string& question) const;
  const Path& driverFor(bool cxx) const;
  Step call(const Program& program, const Strings& words, const Path& output) const;

  const Build& build_;
  const Job& job_;
  double timeout_;
  Strings flags_;
  Strings linkFlags_;
};

/// What a failed call of the compiler, or of a build tool that called it, comes to.
Driver::Step failureOf(const Outcome& outcome);

/// Throws a Fault naming the packages if a built-in target's C library is not installed.
void requireTargetLibraries(const Target& target);
/// The same for any library that the messages of a failed compile or link miss.
void requireMissedLibraries(const Target& target, const std::string& messages, bool cxx);

} // namespace nightjar
