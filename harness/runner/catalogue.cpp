#include "harness/runner/catalogue.h"

#include "harness/measure/benchmark.h"
#include "harness/suite/benchmark_library.h"
#include "harness/suite/includes.h"
#include "harness/suite/project.h"
#include "harness/suite/tree_key.h"
#include "harness/support/error.h"
#include "harness/support/hash.h"
#include "harness/support/log.h"
#include "harness/toolchain/surroundings.h"

#include <algorithm>

namespace nightjar {
namespace {

/// Why the compiler cannot build C++; empty if it can.
std::string lackOfCxx(const CompilerConfig& compiler) {
  if (compiler.releases.empty())
    return compiler.cxx.empty() ? fmt::format(R"(the compiler {} has no "cxx")", compiler.name)
                                : "";
  const auto lacking = std::ranges::find(compiler.releases, "", &Release::cxx);
  return lacking == compiler.releases.end()
             ? ""
             : fmt::format(R"(the revision {} of {} has no "cxx")", lacking->name, compiler.name);
}

Strings listBenchmarks(const Driver& driver, const Target& target, const Program& program,
                       std::string& problem) {
  const ScratchFolder scratch;
  const Path executable = scratch.path() / "program";
  Driver::Step step;
  Strings objects;
  for (const std::string& source : program.sources) {
    objects.push_back(scratch.path() / fmt::format("{}.o", objects.size()));
    if (step.status == Status::Pass)
      step = driver.compile(program, source, objects.back());
  }
  if (step.status == Status::Pass)
    step = driver.link(program, objects, executable);
  problem = step.detail;
  if (step.status != Status::Pass)
    return {};
  Execution execution = execute(program, target, executable, nullptr);
  problem = execution.detail;
  // What the program prints even when no benchmark is asked for is no name.
  Program none = program;
  none.arguments.emplace_back("--benchmark_filter=^$");
  for (const std::string& line : execute(none, target, executable, nullptr).benchmarks)
    std::erase(execution.benchmarks, line);
  if (execution.benchmarks.empty() && problem.empty())
    problem = "the program lists no benchmarks";
  return execution.benchmarks;
}

Program memberOf(const Program& whole, const std::string& name) {
  Program program = whole;
  program.test += "/" + name;
  program.member = name;
  program.runKey = hashOf(whole.runKey, name);
  program.compileSample.clear();
  if (whole.kind == Program::Kind::BenchmarkList)
    program.kind = Program::Kind::Benchmark;
  return program;
}

} // namespace

void Catalogue::leaveOut(const Job& job, const std::string& test, const std::string& cause) {
  unavailable_[job.name].emplace(test, cause);
  if (skipped_.emplace(test, cause).second)
    log::warning("{} is left out: {}", test, cause);
}

void Catalogue::leaveOutCxx(const Strings& tests, const CompilerConfig& compiler) {
  constexpr std::size_t mostNamed = 3;
  const std::string cause = lackOfCxx(compiler);
  Strings fresh;
  for (const std::string& test : tests)
    if (skipped_.emplace(test, "it is C++, and " + cause).second)
      fresh.push_back(test);
  if (!fresh.empty())
    log::warning("{}, so C++ is left out: {}", cause,
                 fresh.size() <= mostNamed
                     ? join(fresh, ", ")
                     : fmt::format("{} and {} more", fresh.front(), fresh.size() - 1));
}

Programs Catalogue::load(const Job& job, Compiler& compiler, const Strings& only) {
  const bool hasCxx = lackOfCxx(compiler.config()).empty();
  Programs programs;
  Strings withoutCompiler;
  for (const SuiteReference& reference : job.suites) {
    const std::pair key(reference.folder, only);
    if (!suites_.contains(key))
      suites_.emplace(key, loadSuite(reference, stateFolder_, only));
    for (const auto& [test, cause] : suites_.at(key).skipped)
      leaveOut(job, test, cause);
    for (const Program& program : suites_.at(key).programs) {
      if (!hasCxx && program.hasCxxSource()) {
        withoutCompiler.push_back(program.test);
      } else if (program.kind == Program::Kind::Plain) {
        programs.push_back(&program);
      } else {
        const std::pair whose(job.name, program.test);
        if (!expanded_.contains(whose))
          expanded_.emplace(whose, expand(job, compiler, program));
        for (const Program& member : expanded_.at(whose))
          if (selects(only, member.test))
            programs.push_back(&member);
      }
    }
  }
  leaveOutCxx(withoutCompiler, compiler.config());
  return programs;
}

std::vector<Program> Catalogue::expand(const Job& job, Compiler& compiler, Program whole) {
  constexpr std::size_t defaultSample = 3;
  const Program forHost = whole;
  // These are faults of the job, not of one suite.
  compiler.tip();
  Members members;
  try {
    if (whole.project && job.target.board)
      throw Fault("lit would time the connection to the board along with its tests");
    provideBenchmarkLibrary(whole, job.target, stateFolder_);
    members = membersOf(job, compiler, whole, forHost);
  } catch (const Fault& fault) {
    leaveOut(job, whole.test, fault.what());
    return {};
  }
  std::vector<Program> programs;
  if (!whole.project) {
    programs.push_back(whole);
    for (const Member& member : members)
      programs.push_back(memberOf(whole, member.name));
    return programs;
  }
  const Project& project = *whole.project;
  const bool hasCxx = lackOfCxx(compiler.config()).empty();
  Strings withoutCompiler;
  for (const Member& member : members) {
    if ((!project.tests.empty() && !matchesTest(project.tests, member.name)) ||
        matchesTest(project.excluded, member.name))
      continue;
    Program program = memberOf(whole, member.name);
    if (project.compileSample ? matchesTest(*project.compileSample, member.name)
                              : programs.size() < defaultSample)
      program.compileSample = {member.name};
    if (member.needsCxx && !hasCxx)
      withoutCompiler.push_back(program.test);
    else
      programs.push_back(std::move(program));
  }
  for (const std::string& glob : project.tests)
    if (std::ranges::none_of(
            members, [&](const Member& member) { return matchesTest({glob}, member.name); }))
      log::warning(R"({}: "{}" in "tests" matches none of the {}, such as {})", whole.test, glob,
                   plural(members.size(), "test"), members.front().name);
  leaveOutCxx(withoutCompiler, compiler.config());
  return programs;
}

Catalogue::Members Catalogue::membersOf(const Job& job, Compiler& compiler, const Program& whole,
                                        const Program& forHost) {
  const CompilerConfig& config = compiler.config();
  const std::string inputs = inputsKey(job, config, whole);
  const Path file = stateFolder_ / "listings" /
                    hashOf(whole.compileKey, whole.runKey, inputs, job.flags, job.target.name,
                           job.target.flags, config.name, config.repo, lackOfCxx(config));
  Members members;
  if (isFile(file))
    for (const std::string& line : split(readFile(file), '\n'))
      if (const std::size_t space = line.find(' '); space != std::string::npos)
        members.push_back({line.substr(space + 1), line.starts_with("c++")});
  if (!members.empty())
    return members;

  log::note("{}: listing the tests of {}", job.name, whole.test);
  const Build newest = compiler.build(compiler.tip());
  std::string problem = "the compiler does not build";
  if (newest.succeeded())
    members = list(job, newest, whole, inputs, problem);
  if (!members.empty()) {
    std::string text;
    for (const Member& member : members)
      text += fmt::format("{} {}\n", member.needsCxx ? "c++" : "c", member.name);
    writeFile(file, text);
    return members;
  }
  const Build host = hostCompiler();
  Job plain{.target = builtInTargets().front()};
  for (const std::string& flag : job.flags)
    if (flag.size() > 2 && (flag.starts_with("-std=") || flag.starts_with("-I")))
      plain.flags.push_back(flag);
  std::string hostProblem;
  if (!host.cc.empty())
    members = list(plain, host, forHost, inputs, hostProblem);
  if (members.empty())
    throw Fault("neither {} nor the host's compiler can list its tests: {}", config.name,
                newest.succeeded() ? problem : hostProblem);
  return members;
}

Catalogue::Members Catalogue::list(const Job& job, const Build& build, const Program& whole,
                                   const std::string& key, std::string& problem) {
  Members members;
  if (whole.project) {
    const ProjectTree& tree = trees_.get(whole, build, job, key);
    problem = tree.failure().detail;
    for (const auto& [name, test] : tree.tests())
      if (printable(name) == name && !contains(name, "\n"))
        members.push_back({name, test.needsCxx});
    return members;
  }
  for (const std::string& name :
       listBenchmarks(Driver(build, job, compileTimeout_), job.target, whole, problem))
    members.push_back({name, true});
  return members;
}

const std::string& Catalogue::inputsKey(const Job& job, const CompilerConfig& compiler,
                                        const Program& program) {
  const auto [known, fresh] =
      inputsKeys_.try_emplace(hashOf(job.name, program.folder.string(), program.compileKey));
  if (!fresh)
    return known->second;
  Strings flags = job.target.flags;
  append(flags, job.target.linkFlags);
  append(flags, job.flags);
  for (const char* name : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"})
    if (compiler.environment.contains(name))
      for (const std::string& folder : split(compiler.environment.at(name), ':'))
        append(flags, {"-I", folder});

  Strings parts;
  if (program.project) {
    // Only CMake knows what a project's sources include, so whole folders count.
    append(flags, program.flags);
    for (const std::string& path : pathsNamed(flags))
      parts.push_back(treeKey(program.folder / path, stateFolder_));
  } else if (!pathsNamed(flags).empty()) {
    const std::set<Path> own = filesRead(program);
    for (const Path& file : filesRead(program, flags))
      if (!own.contains(file))
        append(parts, {file.string(), hashFile(program.folder / file)});
  }
  if (program.project || program.hasCxxSource())
    parts.push_back(cxxSurroundingsKey(job.target));
  return known->second = parts.empty() ? "" : hashOf(parts);
}

} // namespace nightjar
