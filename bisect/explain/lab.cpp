#include "bisect/explain/lab.h"

#include "bisect/explain/obstacle.h"
#include "harness/formats/amounts.h"
#include "harness/measure/elf_file.h"

#include <algorithm>
#include <cmath>

namespace nightjar::explain {
namespace {

int triesForRate(double failureRate) {
  constexpr double missed = 0.001;
  constexpr double mostTries = 100;
  const double rate = std::clamp(failureRate, 0.01, 0.7);
  return static_cast<int>(std::min(std::ceil(std::log(missed) / std::log(1 - rate)), mostTries));
}

std::optional<double> readingOf(const Execution& execution, const std::string& name) {
  if (name == metric::runTime && execution.iteration)
    return execution.iteration->seconds;
  return name == metric::runTime     ? execution.seconds
         : name == metric::runMemory ? execution.peakBytes
                                     : execution.reading;
}

} // namespace

Lab::Lab(Workshop& workshop, const Change& change) : workshop_(workshop), change_(change) {
  for (const Side side : bothSides)
    compiled_[side] = workshop.compileAll(side);
  for (std::size_t i = 0; i < compiled_.good.size(); ++i)
    for (const Side side : bothSides)
      if (!compiled_[side][i].succeeded() && (side == Side::Good || !change.isFailure()))
        throw Obstacle("the {} compiler now fails on {}: {}", nameOf(side),
                       workshop.program().sources[i], compiled_[side][i].step.detail);
  if (!std::ranges::all_of(compiled_.bad, &Compilation::succeeded))
    return;
  if (change.metric.starts_with("compile."))
    symptom_ = Symptom::CompileCost;
  else if (change.isFailure())
    reproduceFailure();
  else
    reproduceCost();
}

void Lab::reproduceFailure() {
  symptom_ = Symptom::RunFailure;
  if (change_.noisy)
    tries_ = triesForRate(change_.after);
  ends_.good = observe(allOf(Side::Good), Side::Good);
  if (ends_.good.status == Status::Pass)
    workshop_.expectRunsOf(ends_.good.seconds);
  ends_.bad = observe(allOf(Side::Bad), Side::Bad);
  if (stageOf(ends_.bad.status) <= stageOf(ends_.good.status))
    throw Obstacle("the failure does not tell the two compilers apart now: the good one ends as {} "
                   "and the bad one as {}",
                   nameOf(ends_.good.status), nameOf(ends_.bad.status));
  if (stageOf(ends_.bad.status) == Stage::Compiling)
    symptom_ = Symptom::LinkFailure;
  chooseLinker();
}

void Lab::reproduceCost() {
  if (change_.metric == metric::textSize) {
    symptom_ = Symptom::Size;
    amounts_ = {cost(allOf(Side::Good)).value(), cost(allOf(Side::Bad)).value()};
  } else if (!countsAccountForIt()) {
    symptom_ = Symptom::RunReading;
    counter_.reset();
    const std::optional<Sides<double>> read = readBeside(allOf(Side::Bad), Side::Bad, 5);
    if (!read)
      throw Obstacle("the two compilers' programs no longer do the same work");
    amounts_ = *read;
  }
  const double expected = symptom_ == Symptom::RunReading ? change_.after - change_.before : 0;
  if (growth() <= expected / 2)
    throw Obstacle("the change does not show now: {}",
                   formatStep(change_.metric, amounts_.good, amounts_.bad));
  if (symptom_ != Symptom::Size)
    chooseLinker();
}

bool Lab::countsAccountForIt() {
  const Strings emulator = workshop_.job().target.counter();
  const Path trial = workshop_.newPath("");
  if (!emulator.empty() && change_.metric != metric::runMemory) {
    counter_.emplace(emulator);
    // TinyCC leaves out the symbol table unless it links with -g.
    if (workshop_.link(Side::Good, allOf(Side::Good), trial).status == Status::Pass &&
        ElfFile(trial).functions().empty() &&
        workshop_.link(Side::Good, allOf(Side::Good), trial, {"-g"}).status == Status::Pass)
      linkFlags_ = {"-g"};
  }
  for (const Side side : bothSides)
    ends_[side] = observe(allOf(side), side);
  const bool counted = ends_.good.count && ends_.bad.count && doesTheSameWork(ends_.bad);
  const bool isCount = change_.metric == metric::runInstructions;
  if (!counted && isCount)
    throw Obstacle("the instructions cannot be compared now: the good compiler's program ends as "
                   "{} and the bad one's as {}",
                   nameOf(ends_.good.status), nameOf(ends_.bad.status));
  if (!counted)
    return false;
  symptom_ = Symptom::RunCount;
  amounts_ = {double(ends_.good.count->instructions), double(ends_.bad.count->instructions)};
  return isCount || (change_.before > 0 &&
                     growth() / amounts_.good > (change_.after / change_.before - 1) / 3);
}

void Lab::chooseLinker() {
  if (shows(allOf(Side::Bad), 1, Side::Good) == Showing::Present)
    return;
  linker_ = Side::Bad;
  liesInLinking_ = shows(allOf(Side::Good)) == Showing::Present;
}

int Lab::rechecks() const {
  return symptom_ == Symptom::RunReading || tries_ > 1 ? 2 : 0;
}

Parts Lab::differing() const {
  Parts sources;
  for (std::size_t i = 0; i < compiled_.good.size(); ++i)
    if (compiled_.good[i].hash != compiled_.bad[i].hash)
      sources.push_back(i);
  return sources;
}

Strings Lab::allOf(Side side) const {
  Strings paths;
  for (const Compilation& each : compiled_[side])
    paths.push_back(each.object);
  return paths;
}

Strings Lab::objects(const Parts& bad) const {
  Strings paths = allOf(Side::Good);
  for (const std::size_t source : bad)
    paths[source] = compiled_.bad[source].object;
  return paths;
}

Execution Lab::observe(const Strings& objects) {
  return observe(objects, linker_);
}

Execution Lab::observe(const Strings& objects, Side linker) {
  const Path executable = workshop_.newPath("");
  const Driver::Step linked = workshop_.link(linker, objects, executable, linkFlags_);
  if (linked.status != Status::Pass || symptom_ == Symptom::LinkFailure)
    return {linked.status, linked.detail};
  // A compiler's own shared libraries are part of what its link makes.
  const ElfFile image(executable);
  const std::string hash = image.loadedHash() + (image.libraryPath().empty() ? "" : nameOf(linker));
  if (!observed_.contains(hash) || tries_ > 1) {
    Execution execution;
    for (int i = 0; i < tries_ && execution.status == Status::Pass; ++i)
      execution = workshop_.run(executable, counter_ ? &*counter_ : nullptr);
    observed_[hash] = std::move(execution);
  }
  fs::remove(executable);
  return observed_.at(hash);
}

bool Lab::doesTheSameWork(const Execution& execution) const {
  return execution.status == ends_.good.status &&
         (execution.status == Status::Pass ||
          (!execution.outputHash.empty() && execution.outputHash == ends_.good.outputHash));
}

std::optional<double> Lab::cost(const Strings& objects) {
  if (symptom_ == Symptom::Size) {
    double bytes = 0;
    for (const std::string& object : objects)
      bytes += static_cast<double>(ElfFile(object).textBytes());
    return bytes;
  }
  const Execution seen = observe(objects);
  if (!seen.count || !doesTheSameWork(seen))
    return std::nullopt;
  return static_cast<double>(seen.count->instructions);
}

/// The least readings of the good program and of these objects, run in turns.
std::optional<Sides<double>> Lab::readBeside(const Strings& objects, Side linker, int pairs) {
  const Sides<Path> executables = {workshop_.newPath(""), workshop_.newPath("")};
  if (workshop_.link(Side::Good, allOf(Side::Good), executables.good).status != Status::Pass ||
      workshop_.link(linker, objects, executables.bad).status != Status::Pass)
    return std::nullopt;
  Sides<double> least = {HUGE_VAL, HUGE_VAL};
  for (int i = 0; i < pairs; ++i) {
    for (const Side side : bothSides) {
      workshop_.build(side == Side::Good ? side : linker);
      const Execution execution = workshop_.run(executables[side], nullptr);
      const std::optional<double> reading = readingOf(execution, change_.metric);
      if (!reading || !doesTheSameWork(execution))
        return std::nullopt;
      least[side] = std::min(least[side], *reading);
    }
  }
  return least;
}

Showing Lab::shows(const Strings& objects, double share) {
  return shows(objects, share, linker_);
}

Showing Lab::shows(const Strings& objects, double share, Side linker) {
  const double enough = growth() * share / 2;
  if (symptom_ == Symptom::Size)
    return showing(cost(objects).value() - amounts_.good >= enough);
  if (symptom_ == Symptom::RunReading) {
    const std::optional<Sides<double>> read = readBeside(objects, linker, 3);
    return read ? showing(read->bad - read->good >= enough) : Showing::Unclear;
  }
  const Execution seen = observe(objects, linker);
  if (symptom_ == Symptom::RunCount)
    return seen.count && doesTheSameWork(seen)
               ? showing(double(seen.count->instructions) - amounts_.good >= enough)
               : Showing::Unclear;
  // Wrong code fails in one way here and in another there, but it does link.
  if (symptom_ == Symptom::RunFailure && stageOf(seen.status) == Stage::Compiling)
    return Showing::Unclear;
  return showing(seen.status != Status::Pass);
}

} // namespace nightjar::explain
