#include "harness/runner/checkup.h"

#include "harness/measure/board.h"
#include "harness/measure/driver.h"
#include "harness/measure/execution.h"
#include "harness/slurm/queue.h"
#include "harness/store/database.h"
#include "harness/suite/manifest.h"
#include "harness/suite/project.h"
#include "harness/suite/suite.h"
#include "harness/support/error.h"
#include "harness/support/places.h"
#include "harness/support/tools.h"
#include "harness/toolchain/git.h"
#include "harness/toolchain/surroundings.h"

#include <algorithm>
#include <functional>

namespace nightjar {
namespace {

Check check(std::string name, bool optional, const std::function<std::string()>& attempt) {
  try {
    return {name, true, optional, attempt()};
  } catch (const std::runtime_error& error) {
    return {std::move(name), false, optional, error.what()};
  }
}

std::string checkTarget(const Target& target) {
  requireTargetLibraries(target);
  if (target.board)
    return fmt::format("{} is {}; {}", target.board->host, describeBoard(*target.board),
                       target.counter().empty() ? "no instruction counts"
                                                : Counter(target.counter()).method());
  if (target.counter().empty())
    return "runs through " + requireTool(target.run.front()).string() + "; no instruction counts";
  return Counter(target.counter()).method();
}

/// Compiles, links and runs a small program.
std::string checkRelease(const CompilerConfig& compiler, const Release& release, const Job& job) {
  constexpr double timeout = 120;
  const Build build{.cc = requireTool(release.cc),
                    .cxx = release.cxx.empty() ? Path() : requireTool(release.cxx),
                    .environment = compilerEnvironment(compiler)};
  const ScratchFolder scratch;
  const Path& folder = scratch.path();
  writeFile(folder / "hello.c",
            "#include <stdio.h>\nint main(void) { return puts(\"hello\") < 0; }\n");
  writeFile(folder / "hello.cpp", "#include <new>\nint main() { delete new int; }\n");
  const Driver driver(build, job, timeout);
  for (const std::string source : {"hello.c", "hello.cpp"}) {
    if (isCxxSource(source) && build.cxx.empty())
      continue;
    const Program program{.folder = folder, .sources = {source}};
    Driver::Step step = driver.compile(program, source, folder / "hello.o");
    if (step.status == Status::Pass)
      step = driver.link(program, {folder / "hello.o"}, folder / "hello");
    if (step.status != Status::Pass)
      throw Fault("{}", step.detail);
    const Execution execution = execute(program, job.target, folder / "hello", nullptr);
    if (execution.status != Status::Pass)
      throw Fault("a small program ends as {}: {}", nameOf(execution.status), execution.detail);
  }
  return build.cc.string() + (build.cxx.empty()
                                  ? " builds a program that runs"
                                  : " and " + build.cxx.string() + " build programs that run");
}

std::string checkProjectTools(const SuiteReference& suite) {
  const std::vector<Path> tools = projectTools(readManifest(suite).front().table, suite.folder);
  return "a CMake project; its tests are run by " + tools.back().string();
}

std::string checkRepository(const CompilerConfig& compiler) {
  const std::string ref = compiler.branch.empty() ? "HEAD" : "refs/heads/" + compiler.branch;
  Command command = gitCommand("/", {"ls-remote", "--", compiler.repo, ref});
  command.limits.seconds = 120;
  const Strings found = splitWords(runChecked(command, "reach the repository"));
  if (found.empty())
    throw Fault("the repository has no {}", ref);
  return ref + " is at " + found[0].substr(0, 10);
}

std::string checkSlurm(const SlurmSettings& settings) {
  const std::size_t measuring = slurm::listNodes(settings.measuring).size();
  const std::size_t building = slurm::listNodes(settings.building).size();
  if (measuring == 0 || building == 0)
    throw Fault("no node has the partition and constraint of [slurm{}]",
                measuring == 0 ? "" : ".build");
  return fmt::format("{} for measuring, {} for building", plural(measuring, "node"), building);
}

void checkConfig(const Config& config, std::vector<Check>& checks) {
  if (config.slurm)
    checks.push_back(check("slurm", false, [&] { return checkSlurm(*config.slurm); }));
  if (config.notify.hasWebhook())
    checks.push_back(check("webhook", false, [] { return requireTool("curl").string(); }));
  if (!config.notify.mailTo.empty() || config.notify.mailsAuthor)
    checks.push_back(
        check("mail", false, [&] { return requireTool(config.notify.sendmail[0]).string(); }));
  for (const CompilerConfig& compiler : config.compilers)
    if (compiler.releases.empty())
      checks.push_back(
          check("compiler " + compiler.name, false, [&] { return checkRepository(compiler); }));
  std::vector<Path> suites;
  for (const Job& job : config.jobs) {
    const auto compiler = std::ranges::find(config.compilers, job.compiler, &CompilerConfig::name);
    for (const Release& release : compiler->releases)
      checks.push_back(check(fmt::format("job {} at {}", job.name, release.name), false,
                             [&] { return checkRelease(*compiler, release, job); }));
    for (const SuiteReference& suite : job.suites) {
      if (std::ranges::count(suites, suite.folder) != 0)
        continue;
      suites.push_back(suite.folder);
      // A wrong manifest is bad input, as it is for every other command.
      const Outline outline = checkSuite(suite);
      checks.push_back(check("suite " + suite.name, false, [&] {
        return contains(outline.groups, suite.name)
                   ? checkProjectTools(suite)
                   : plural(outline.programs.size() + outline.groups.size(), "program");
      }));
    }
  }
}

} // namespace

std::vector<Check> checkMachine(const std::optional<Config>& config) {
  std::vector<Check> checks;
  checks.push_back(check("state folder", false, [] {
    requireFreeSpace(stateFolder());
    return fmt::format("{}, {} GB free", stateFolder().string(),
                       fs::space(stateFolder()).available / 1'000'000'000);
  }));
  checks.push_back(check("git", false, [] { return git("/", {"--version"}); }));
  checks.push_back(check("database", false, [] {
    Connection database = openDatabase();
    return fmt::format("{}, schema version {}", chosenDatabase() ? "NIGHTJAR_DB" : "private",
                       schemaVersion(database));
  }));

  // Native counting serves every job, for the compiler's own instructions.
  std::map<std::string, std::pair<const Target*, bool>> targets;
  for (const Target& target : builtInTargets())
    targets[target.name] = {&target, target.name != "native"};
  if (config)
    for (const Job& job : config->jobs)
      targets[job.target.name] = {&job.target, false};
  for (const auto& entry : targets)
    checks.push_back(check("target " + entry.first, entry.second.second,
                           [&] { return checkTarget(*entry.second.first); }));

  checks.push_back(check("downloads", true, [] {
    for (const char* tool : {"apt-get", "tar", "xz", "bzip2", "sha256sum", "make", "tclsh"})
      requireTool(tool);
    return std::string("the tools that fetch and prepare the suite \"real\" are here");
  }));
  if (config)
    checkConfig(*config, checks);
  return checks;
}

} // namespace nightjar
