#include "harness/suite/project_tree.h"

#include "harness/suite/includes.h"
#include "harness/suite/project.h"
#include "harness/support/error.h"
#include "harness/support/log.h"
#include "harness/support/parallel.h"
#include "harness/support/tools.h"

#include <algorithm>
#include <utility>

#include <unistd.h>

namespace nightjar {
namespace {

using Edge = BuildGraph::Edge;
using Reach = BuildGraph::Reach;

/// lit puts paths into commands unquoted.
Path plainPath(const Path& folder) {
  return shellQuote(folder.string()) == folder ? folder : plainAlias(folder);
}

/// The last parts of all the paths that a text may hold.
std::set<std::string> namesIn(std::string text) {
  constexpr std::string_view separators = "/\"'`;|&<>(){}=,:";
  std::ranges::replace_if(
      text, [&](char letter) { return separators.find(letter) != std::string_view::npos; }, ' ');
  const Strings names = splitWords(text);
  return {names.begin(), names.end()};
}

/// What the commands printed, without Ninja's echo of them.
std::string messagesOf(const std::string& output) {
  Strings kept;
  bool isCommand = false;
  for (const std::string& line : split(output, '\n')) {
    const bool failed = line.starts_with("FAILED: ");
    if (!std::exchange(isCommand, failed) && !failed && !line.starts_with("ninja: build stopped"))
      kept.push_back(line);
  }
  return join(kept, "\n");
}

std::string cmakeError(const std::string& errors) {
  constexpr std::size_t mostLines = 8;
  Strings lines = split(errors.substr(std::min(errors.find("CMake Error"), errors.size())), '\n');
  std::erase_if(lines, [](const std::string& line) { return trim(line).empty(); });
  lines.resize(std::min(lines.size(), mostLines));
  return join(lines, "\n");
}

/// Without the file names before them, which CMake chooses at random.
std::string compilerErrors(const std::string& errors) {
  Strings lines;
  for (const std::string& line : split(errors, '\n'))
    if (const std::size_t at = line.find("error: ");
        at != std::string::npos && !contains(line.substr(at), "cmTC_"))
      lines.push_back(line.substr(at));
  return lastLines(join(lines, "\n"), 3);
}

} // namespace

ProjectTree::ProjectTree(const Program& whole, const Build& build, const Job& job,
                         double compileTimeout)
    : folder_(scratch_.path() / "build"), whole_(whole), source_(plainPath(whole.project->source)),
      target_(job.target), environment_(build.environment), compileTimeout_(compileTimeout),
      lit_(whole, folder_, build.environment) {
  environment_["TMPDIR"] = scratch_.path();
  environment_["NINJA_STATUS"] = "";
  log::progress("configuring " + source_.string());
  Command configure = command(cmakeWords(build, job), 2);
  configure.folder = whole.folder;
  if (const Outcome outcome = run(configure); !outcome.succeeded()) {
    requireFreeSpace(scratch_.path());
    const std::string errors = replaceAll(outcome.errors, scratch_.path().string(), "<build>");
    compilerIsBroken_ = contains(errors, "is not able to compile a simple test program");
    if (compilerIsBroken_) {
      requireTargetLibraries(target_);
      requireMissedLibraries(target_, errors, !build.cxx.empty());
    }
    failure_ = {
        outcome.ending == Ending::Timeout ? Status::CompileTimeout : Status::CompileError,
        trim(compilerIsBroken_
                 ? "the compiler fails on CMake's test program\n" + compilerErrors(errors)
                 : fmt::format("configuring: {}\n{}", outcome.describe(), cmakeError(errors)))};
    return;
  }
  graph_ = BuildGraph(readFile(folder_ / "build.ninja"));
  std::multimap<std::string, std::string> byName;
  for (const Edge& edge : graph_.edges())
    if (edge.linksExecutable())
      byName.emplace(Path(edge.outputs.front()).filename(), edge.outputs.front());
  for (const LitEntry& entry : listTests())
    tests_.emplace(entry.name, describe(entry, byName));
}

Strings ProjectTree::cmakeWords(const Build& build, const Job& job) const {
  const Driver driver(build, job, compileTimeout_);
  Strings flags = driver.flags();
  append(flags, whole_.flags);
  flags = withAbsolutePaths(flags, whole_.folder);
  Strings words = {"cmake", "-G", "Ninja", "-S", source_, "-B", folder_, "--no-warn-unused-cli"};
  const auto set = [&](std::string_view name, const std::string& value) {
    words.push_back(fmt::format("-D{}={}", name, value));
  };
  set("CMAKE_MAKE_PROGRAM", requireTool("ninja"));
  set("CMAKE_SUPPRESS_REGENERATION", "ON");
  set("CMAKE_C_COMPILER", build.cc);
  set("CMAKE_C_FLAGS", shellJoin(flags));
  // Without a `cxx` we build no C++ test, but a project that names the language must configure.
  const bool foreign = !target_.run.empty();
  if (!build.cxx.empty() || foreign) {
    set("CMAKE_CXX_COMPILER", build.cxx.empty() ? build.cc : build.cxx);
    set("CMAKE_CXX_FLAGS", shellJoin(flags));
  }
  if (build.cxx.empty())
    set("CMAKE_CXX_COMPILER_WORKS", "ON");
  set("CMAKE_EXE_LINKER_FLAGS", shellJoin(driver.linkFlags()));
  // The build type would add -O3 after the job's flags.
  set("CMAKE_BUILD_TYPE", "Release");
  set("CMAKE_C_FLAGS_RELEASE", "");
  set("CMAKE_CXX_FLAGS_RELEASE", "");
  if (foreign) {
    set("CMAKE_SYSTEM_NAME", "Linux");
    if (!target_.triple.empty())
      set("CMAKE_SYSTEM_PROCESSOR", split(target_.triple, '-').front());
    set("CMAKE_CROSSCOMPILING_EMULATOR", join(target_.run, ";"));
  }
  // llvm-test-suite's tools then come from the host's compiler. Sizes and compile times are ours.
  set("TEST_SUITE_USER_MODE_EMULATION", "ON");
  set("TEST_SUITE_COLLECT_CODE_SIZE", "OFF");
  set("TEST_SUITE_COLLECT_COMPILE_TIME", "OFF");
  append(words, whole_.project->options);
  return words;
}

std::vector<LitEntry> ProjectTree::listTests() {
  // llvm-test-suite copies lit's configuration and its Python modules only as it builds.
  Strings copies;
  for (const Edge& edge : graph_.edges())
    if (const Path file = edge.outputs.front();
        edge.rule == "CUSTOM_COMMAND" &&
        (file.extension() == ".py" || file.filename().string().starts_with("lit.")))
      copies.push_back(file);
  ninja(copies, processorCount(), true);
  std::string problem;
  std::vector<LitEntry> entries = lit_.list(problem);
  if (entries.empty() && !problem.starts_with("the build folder")) {
    ninja({"all"}, processorCount(), true);
    entries = lit_.list(problem);
  }
  if (entries.empty())
    failure_ = {Status::CompileError, replaceAll(problem, folder_.string(), "<build>")};
  return entries;
}

ProjectTree::Test
ProjectTree::describe(LitEntry entry, const std::multimap<std::string, std::string>& byName) const {
  Test test{.entry = std::move(entry)};
  Strings mentioned;
  if (isFile(test.entry.script))
    for (const std::string& name : namesIn(readFile(test.entry.script)))
      for (auto [found, end] = byName.equal_range(name); found != end; ++found)
        mentioned.push_back(found->second);
  const auto isBeside = [&](const Path& executable) {
    return executable.parent_path() == Path(test.entry.name).parent_path();
  };
  if (const Edge* namesake = graph_.maker(test.entry.name);
      namesake != nullptr && namesake->linksExecutable())
    test.executables = {test.entry.name};
  else if (std::ranges::any_of(mentioned, isBeside))
    std::ranges::copy_if(mentioned, std::back_inserter(test.executables), isBeside);
  else
    test.executables = mentioned;
  for (const std::string& executable : mentioned)
    if (!contains(test.executables, executable))
      test.tools.push_back(executable);
  for (const std::string& executable : test.executables)
    for (const std::string& file : graph_.maker(executable)->inputs)
      if (const Edge* edge = graph_.maker(file); edge != nullptr && edge->compiles())
        test.objects.push_back({replaceAll(edge->inputs.at(0), source_.string() + "/", ""), file});
  test.needsCxx =
      std::ranges::any_of(graph_.closure(test.executables, Reach::Contents),
                          [](const Edge* edge) { return edge->rule.starts_with("CXX_"); });
  return test;
}

Strings ProjectTree::sharedGoals() const {
  Strings owned;
  for (const auto& [name, test] : tests_)
    append(owned, test.executables);
  const std::set<const Edge*> needed = graph_.closure(owned, Reach::Predecessors);
  Strings goals = graph_.filesOf("all");
  std::erase_if(goals, [&](const std::string& goal) {
    const Edge* edge = graph_.maker(goal);
    // No test can run an archive or an object.
    return needed.contains(edge) || edge->compiles() || contains(edge->rule, "_STATIC_LIBRARY_");
  });
  return goals;
}

Command ProjectTree::command(Strings words, double calls) const {
  const std::uint64_t memory = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  return {.words = std::move(words),
          .folder = folder_,
          .environment = environment_,
          .limits = {.seconds = compileTimeout_ * calls,
                     .memoryBytes = memory / 4 * 3,
                     .repeatable = true}};
}

Outcome ProjectTree::ninja(const Strings& goals, unsigned threads, bool keepGoing) const {
  if (goals.empty())
    return {{.ending = Ending::Exited}};
  // We cannot stop a single compile, so the limit is for all of them, and most are short.
  constexpr double stepsInOneLimit = 20;
  const auto steps = static_cast<double>(graph_.closure(goals, Reach::Predecessors).size());
  Strings words = {"ninja", "--quiet", fmt::format("-j{}", threads), keepGoing ? "-k0" : "-k1",
                   "--"};
  append(words, goals);
  return run(command(words, 1 + (steps / stepsInOneLimit)));
}

void ProjectTree::discard(const Test& test) {
  built_.erase(test.entry.name);
  for (const Object& object : test.objects)
    fs::remove(folder_ / object.file);
}

Driver::Step ProjectTree::build(const Test& test, unsigned threads) {
  if (built_.contains(test.entry.name) &&
      std::ranges::all_of(test.objects,
                          [&](const Object& object) { return isFile(folder_ / object.file); }))
    return {};
  // One of these that fails is noticed by the tests that need it.
  if (!std::exchange(builtShared_, true))
    ninja(sharedGoals(), threads, true);
  Strings tools = test.tools;
  std::erase_if(tools, [&](const std::string& tool) { return isFile(folder_ / tool); });
  ninja(tools, threads, true);
  // For a test whose executables we do not know, everything; then only lit can judge it.
  Outcome outcome = test.executables.empty() ? ninja({"all"}, threads, true)
                                             : ninja(test.executables, threads, false);
  if (outcome.succeeded() || test.executables.empty()) {
    built_.insert(test.entry.name);
    return {};
  }
  requireFreeSpace(folder_);
  const std::string messages = messagesOf(outcome.output) + "\n" + outcome.errors;
  requireTargetLibraries(target_);
  requireMissedLibraries(target_, messages, test.needsCxx);
  // Only the shell is believed; a compiler may print anything.
  for (const std::string& line : split(messages, '\n'))
    if (line.starts_with("/bin/sh: ") || line.starts_with("/usr/bin/env: "))
      if (const std::string advice = adviceOnMissingTool(line); !advice.empty())
        throw Fault("{} cannot be built:{}", test.entry.name, advice);
  outcome.errors = replaceAll(replaceAll(messages, scratch_.path().string(), "<build>"),
                              source_.string() + "/", "");
  outcome.output.clear();
  Driver::Step step = failureOf(outcome);
  step.detail = "building: " + step.detail;
  return step;
}

std::map<std::string, double> ProjectTree::compileSeconds() const {
  std::map<std::string, double> seconds;
  if (isFile(folder_ / ".ninja_log"))
    for (const std::string& line : split(readFile(folder_ / ".ninja_log"), '\n'))
      if (const Strings fields = split(line, '\t'); fields.size() >= 4)
        seconds[fields[3]] =
            (parseNumber(fields[1]).value_or(0) - parseNumber(fields[0]).value_or(0)) / 1000;
  return seconds;
}

std::optional<Count> ProjectTree::countCompile(const Object& object, const Counter& counter) const {
  constexpr double emulationSlowdown = 30;
  const ScratchFolder scratch;
  const std::string script = runChecked(command({"ninja", "-t", "commands", "-s", object.file}, 1),
                                        "ask Ninja for a command");
  // Written anew, the real object would look stale to Ninja.
  const Strings words =
      shell(replaceAll(script, object.file, (scratch.path() / "counted.o").string()));
  const Path countFile = scratch.path() / "counts";
  const Outcome outcome = run(command(counter.countFamily(words, countFile), emulationSlowdown));
  return outcome.succeeded() ? readCount(countFile) : std::nullopt;
}

Strings ProjectTree::builtExecutables() const {
  Strings executables;
  for (const Edge& edge : graph_.edges())
    if (edge.linksExecutable() && isFile(folder_ / edge.outputs.front()))
      executables.push_back(edge.outputs.front());
  return executables;
}

} // namespace nightjar
