#include "harness/measure/driver.h"

#include "harness/support/error.h"
#include "harness/support/log.h"
#include "harness/support/places.h"
#include "harness/support/tools.h"
#include "harness/toolchain/surroundings.h"

#include <algorithm>

#include <unistd.h>

namespace nightjar {
namespace {

bool looksLikeCrash(const Outcome& outcome) {
  // A driver or wrapper outlives its crashed child, and reports it in one of these ways.
  const auto mentions = [&](const char* words) { return contains(outcome.errors, words); };
  return outcome.ending != Ending::Exited || (outcome.code > 128 && outcome.code < 160) ||
         std::ranges::any_of(std::initializer_list<const char*>{"internal compiler error",
                                                                "PLEASE submit a bug report",
                                                                "failed due to signal",
                                                                "Segmentation fault"},
                             mentions);
}

/// The line that says what went wrong, and the few after it.
std::string gist(const std::string& errors) {
  const Strings lines = split(errors, '\n');
  const auto first = std::ranges::find_if(lines, [](const std::string& line) {
    return contains(line, "error") || contains(line, "Assertion");
  });
  // GNU ld does not call its errors so, and the driver's summary comes after them.
  if (first == lines.end() || contains(*first, "linker command failed") ||
      contains(*first, "ld returned"))
    return lastLines(errors, 5).substr(0, 2000);
  return join({first, first + std::min<std::ptrdiff_t>(5, lines.end() - first)}, "\n")
      .substr(0, 2000);
}

std::string libraryFlag(const std::string& library) {
  const bool asWritten = library.starts_with('-') || contains(library, "/") ||
                         library.ends_with(".a") || library.ends_with(".so");
  return asWritten ? library : "-l" + library;
}

/// Keeps a file name from being taken for an option or a response file.
std::string asOperand(const std::string& file) {
  return file.starts_with('-') || file.starts_with('@') ? "./" + file : file;
}

} // namespace

Driver::Driver(const Build& build, const Job& job, double timeout)
    : build_(build), job_(job), timeout_(timeout), flags_(job.target.flags),
      linkFlags_(job.target.linkFlags) {
  if (!job.target.triple.empty())
    addTargetFlags();
  append(flags_, job.flags);
}

std::string Driver::ask(const std::string& question) const {
  return run({.words = {build_.cc, question},
              .folder = "/",
              .environment = build_.environment,
              .limits = {.seconds = timeout_},
              .mayBeInvalid = true})
      .output;
}

void Driver::addTargetFlags() {
  const Target& target = job_.target;
  const std::string version = ask("--version");
  if (contains(version, "clang")) {
    append(flags_, target.clangFlags);
    const auto choosesLinker = [](const std::string& flag) {
      return flag.starts_with("-fuse-ld=") || flag.starts_with("--ld-path=");
    };
    if (std::ranges::any_of(job_.flags, choosesLinker))
      return;
    // One linker for every Clang, so that a comparison shows the compiler alone.
    const std::optional<Path> preferred = findTool("ld.lld-19");
    const Path linker = preferred ? *preferred : requireTool("ld.lld");
    append(linkFlags_, {"-fuse-ld=lld", "--ld-path=" + linker.string()});
  } else if (contains(version, "Free Software Foundation")) {
    const std::string machine = trim(ask("-dumpmachine"));
    if (!machine.empty() && !machine.starts_with(split(target.triple, '-')[0]))
      throw InputError("the job {} is for {}, but its GCC generates code for {}; use {}-gcc "
                       "(Debian packages {})",
                       job_.name, target.name, machine, target.triple, target.packages);
    append(flags_, target.gccFlags);
  }
}

const Path& Driver::driverFor(bool cxx) const {
  return cxx && !build_.cxx.empty() ? build_.cxx : build_.cc;
}

Strings Driver::compileWords(const Program& program, const std::string& source,
                             const Path& object) const {
  Strings words = {driverFor(isCxxSource(source))};
  append(words, flags_);
  append(words, program.flags);
  append(words, isCxxSource(source) ? program.cxxFlags : program.cFlags);
  append(words, {"-c", asOperand(source), "-o", object});
  return words;
}

Strings Driver::linkWords(const Program& program, const Strings& objects,
                          const Path& executable) const {
  Strings words = {driverFor(program.hasCxxSource())};
  append(words, flags_);
  append(words, program.flags);
  append(words, linkFlags_);
  append(words, objects);
  append(words, {"-o", executable});
  for (const std::string& library : program.libraries)
    words.push_back(libraryFlag(library));
  return words;
}

Command Driver::command(const Program& program, Strings words, const Path& output) const {
  const std::uint64_t memory = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  Command command{.words = std::move(words),
                  .folder = program.folder,
                  .environment = build_.environment,
                  .limits = {.seconds = timeout_,
                             .memoryBytes = memory / 2,
                             .fileBytes = std::uint64_t{4} << 30,
                             .processes = 1024,
                             .repeatable = true},
                  .mayBeInvalid = true,
                  .outputBytes = std::size_t{256} << 20};
  command.environment["TMPDIR"] = output.parent_path();
  return command;
}

Driver::Step Driver::call(const Program& program, const Strings& words, const Path& output) const {
  const Outcome outcome = run(command(program, words, output));
  if (outcome.succeeded() && isFile(output))
    return {.seconds = outcome.seconds, .peakBytes = static_cast<double>(outcome.peakBytes)};
  requireFreeSpace(output.parent_path());
  if (outcome.succeeded())
    return {Status::CompileError, "the compiler reported success but wrote no file"};
  return failureOf(outcome);
}

Driver::Step Driver::compile(const Program& program, const std::string& source,
                             const Path& object) const {
  Step step = call(program, compileWords(program, source, object), object);
  if (step.status != Status::Pass) {
    requireMissedLibraries(job_.target, step.detail, isCxxSource(source));
    step.detail = fmt::format("compiling {}: {}", source, step.detail);
  }
  return step;
}

Driver::Step Driver::link(const Program& program, const Strings& objects,
                          const Path& executable) const {
  Step step = call(program, linkWords(program, objects, executable), executable);
  if (step.status == Status::Pass && !isExecutable(executable))
    step = {Status::CompileError, "the result is not executable"};
  if (step.status != Status::Pass) {
    requireTargetLibraries(job_.target);
    requireMissedLibraries(job_.target, step.detail, program.hasCxxSource());
    step.detail = "linking: " + step.detail;
  }
  return step;
}

std::optional<Count> Driver::countCompile(const Program& program, const std::string& source,
                                          const Counter& counter) const {
  constexpr double emulationSlowdown = 30;
  const ScratchFolder scratch;
  const Path object = scratch.path() / "counted.o";
  const Path countFile = scratch.path() / "counts";
  Command counted = command(
      program, counter.countFamily(compileWords(program, source, object), countFile), object);
  counted.limits.seconds *= emulationSlowdown;
  const Outcome outcome = run(counted);
  std::optional<Count> count = outcome.succeeded() ? readCount(countFile) : std::nullopt;
  if (!count) {
    requireFreeSpace(scratch.path());
    log::warning("{}: the compiler's instructions on {} could not be counted: {}", program.test,
                 source,
                 outcome.succeeded() ? "it starts a program that QEMU cannot follow"
                                     : outcome.describe() + " under QEMU; " + gist(outcome.errors));
  }
  return count;
}

Driver::Step failureOf(const Outcome& outcome) {
  const Status status = outcome.ending == Ending::Timeout ? Status::CompileTimeout
                        : looksLikeCrash(outcome)         ? Status::CompilerCrash
                                                          : Status::CompileError;
  const std::string messages = gist(outcome.errors + outcome.output);
  return {status, trim(outcome.describe() + "\n" + messages) + adviceOnMissingTool(messages)};
}

void requireMissedLibraries(const Target& target, const std::string& messages, bool cxx) {
  const auto mentions = [&](const char* words) { return contains(messages, words); };
  if (!mentions("file not found") && !mentions("No such file") && !mentions("cannot find -l") &&
      !mentions("unable to find library"))
    return;
  requireTargetLibraries(target);
  // The headers of C++'s library have no extension.
  const bool ofCxx =
      mentions("-lstdc++") || mentions("bits/c++config.h") || (!mentions(".h") && !mentions(" -l"));
  if (cxx && ofCxx && cxxLibraries(target).empty())
    throw Fault("the C++ library for {} is missing; install the Debian package g++{}", target.name,
                target.triple.empty() ? "" : "-" + target.triple);
  if ((mentions("benchmark/benchmark.h") || mentions("-lbenchmark")) && target.run.empty() &&
      benchmarkLibraries(target).empty())
    throw Fault("Google Benchmark is missing; install the Debian package libbenchmark-dev");
}

void requireTargetLibraries(const Target& target) {
  if (target.triple.empty())
    return;
  if (!isFile(libraryFolders(target).front() / "libc.a") ||
      !isFolder("/usr/lib/gcc-cross/" + target.triple))
    throw Fault("the C library or start files for {} are missing; install the Debian packages {}",
                target.name, target.packages);
}

} // namespace nightjar
