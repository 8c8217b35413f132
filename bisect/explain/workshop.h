// Compiles, links and runs one program with either of two revisions of a compiler, within a budget.
//
// Only one build of a compiler is in place at a time, so every call names its side and asks for
// that build again, which costs two renames. Nothing here runs in parallel with the other side.
#pragma once

#include "bisect/explain/side.h"
#include "harness/measure/driver.h"
#include "harness/measure/execution.h"
#include "harness/support/places.h"
#include "harness/support/stopwatch.h"
#include "harness/toolchain/compiler.h"

namespace nightjar::explain {

struct Compilation {
  Driver::Step step;
  Path object;
  std::string hash;
  /// All that the compiler printed.
  std::string messages;
  /// As a shell would give it.
  int exitStatus = 0;

  bool succeeded() const { return step.status == Status::Pass; }
};

class Workshop {
public:
  Workshop(Compiler& compiler, const Job& job, const Program& program, Sides<std::string> revisions,
           const MeasureSettings& settings);

  const Job& job() const { return job_; }
  const Program& program() const { return program_; }
  const CompilerConfig& compilerConfig() const { return compiler_.config(); }
  const std::string& revision(Side side) const { return revisions_[side]; }
  double compileTimeout() const { return settings_.compileTimeout; }
  unsigned threads() const;

  /// From now on. When they are over, whatever would start a command throws an Obstacle instead.
  void allow(double seconds);
  void checkTime() const;
  /// Shortens the program's time limit, so that a mix that hangs is not waited for long.
  void expectRunsOf(double seconds);
  double runTimeout() const { return runTimeout_; }

  /// Both are valid until the other side is used.
  const Build& build(Side side);
  const Driver& driver(Side side);

  Compilation compile(Side side, std::size_t source, const Strings& extraFlags = {});
  std::vector<Compilation> compileAll(Side side);
  Driver::Step link(Side side, const Strings& objects, const Path& executable,
                    const Strings& extraFlags = {});
  Execution run(const Path& executable, const Counter* counter) const;

  /// A name that is free, in a folder that goes with this object.
  Path newPath(std::string_view ending);

private:
  Compilation call(const Driver& compiler, std::size_t source, const Strings& extraFlags,
                   const Path& object) const;

  Compiler& compiler_;
  const Job& job_;
  const Program& program_;
  Sides<std::string> revisions_;
  MeasureSettings settings_;
  ScratchFolder scratch_;
  Sides<Build> builds_;
  Sides<std::optional<Driver>> drivers_;
  std::optional<Side> inPlace_;
  Stopwatch clock_;
  double allowed_ = 0;
  double runTimeout_;
  int paths_ = 0;
};

} // namespace nightjar::explain
