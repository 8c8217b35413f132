#include "bisect/explain/workshop.h"

#include "bisect/explain/obstacle.h"
#include "harness/support/hash.h"
#include "harness/support/log.h"
#include "harness/support/parallel.h"

#include <algorithm>

namespace nightjar::explain {
namespace {

int shellStatus(const Outcome& outcome) {
  constexpr int ofSignals = 128;
  constexpr int ofTimeout = 124;
  return outcome.ending == Ending::Signalled ? ofSignals + outcome.code
         : outcome.ending == Ending::Timeout ? ofTimeout
                                             : outcome.code;
}

} // namespace

Workshop::Workshop(Compiler& compiler, const Job& job, const Program& program,
                   Sides<std::string> revisions, const MeasureSettings& settings)
    : compiler_(compiler), job_(job), program_(program), revisions_(std::move(revisions)),
      settings_(settings), runTimeout_(program.timeout) {}

unsigned Workshop::threads() const {
  return settings_.parallel != 0 ? settings_.parallel : processorCount();
}

void Workshop::allow(double seconds) {
  clock_ = {};
  allowed_ = seconds;
}

void Workshop::checkTime() const {
  if (clock_.seconds() > allowed_)
    throw Obstacle("the {:g} s allowed ran out; `nightjar explain --max-seconds` gives it more",
                   allowed_);
}

void Workshop::expectRunsOf(double seconds) {
  // With its passes off, a compiler makes code that is many times slower.
  runTimeout_ = std::min(program_.timeout, 3 + 30 * seconds);
}

const Build& Workshop::build(Side side) {
  if (inPlace_ != side) {
    inPlace_.reset();
    if (!compiler_.has(revisions_[side]))
      throw Obstacle("{} no longer has the revision {}", compiler_.name(),
                     shortId(revisions_[side]));
    builds_[side] = compiler_.build(revisions_[side]);
    if (!builds_[side].succeeded())
      throw Obstacle("the compiler does not build at {}: {}", shortId(revisions_[side]),
                     builds_[side].failure);
    inPlace_ = side;
  }
  return builds_[side];
}

const Driver& Workshop::driver(Side side) {
  const Build& built = build(side);
  if (!drivers_[side])
    drivers_[side].emplace(built, job_, settings_.compileTimeout);
  return *drivers_[side];
}

Path Workshop::newPath(std::string_view ending) {
  return scratch_.path() / fmt::format("{:05}{}", ++paths_, ending);
}

Compilation Workshop::call(const Driver& compiler, std::size_t source, const Strings& extraFlags,
                           const Path& object) const {
  checkTime();
  log::progress(fmt::format("explaining {}: compiling {} {}", program_.test,
                            program_.sources[source], join(extraFlags, " ")));
  Strings words = compiler.compileWords(program_, program_.sources[source], object);
  append(words, extraFlags);
  Command command = compiler.command(program_, words, object);
  // Through a file, since only the two ends of a long error stream are kept.
  command.logFile = object.string() + ".log";
  Outcome outcome = nightjar::run(command);
  outcome.errors = readFile(command.logFile);
  fs::remove(command.logFile);

  Compilation done{{.seconds = outcome.seconds, .peakBytes = double(outcome.peakBytes)}, object};
  if (outcome.succeeded() && isFile(object)) {
    done.hash = hashFile(object);
  } else {
    requireFreeSpace(scratch_.path());
    done.step = failureOf(outcome);
  }
  done.exitStatus = shellStatus(outcome);
  done.messages = std::move(outcome.errors);
  return done;
}

Compilation Workshop::compile(Side side, std::size_t source, const Strings& extraFlags) {
  checkTime();
  return call(driver(side), source, extraFlags, newPath(".o"));
}

std::vector<Compilation> Workshop::compileAll(Side side) {
  const Driver& compiler = driver(side);
  std::vector<Compilation> all(program_.sources.size());
  for (Compilation& each : all)
    each.object = newPath(".o");
  parallelFor(all.size(), threads(),
              [&](std::size_t i) { all[i] = call(compiler, i, {}, all[i].object); });
  return all;
}

Driver::Step Workshop::link(Side side, const Strings& objects, const Path& executable,
                            const Strings& extraFlags) {
  checkTime();
  Program linked = program_;
  append(linked.flags, extraFlags);
  return driver(side).link(linked, objects, executable);
}

Execution Workshop::run(const Path& executable, const Counter* counter) const {
  checkTime();
  log::progress(fmt::format("explaining {}: running a mix", program_.test));
  Program limited = program_;
  limited.timeout = runTimeout_;
  return execute(limited, job_.target, executable, counter);
}

} // namespace nightjar::explain
