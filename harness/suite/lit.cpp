#include "harness/suite/lit.h"

#include "harness/input/lit_results.h"
#include "harness/suite/project.h"
#include "harness/support/error.h"
#include "harness/support/hash.h"
#include "harness/support/places.h"
#include "harness/support/process.h"
#include "harness/support/tools.h"

#include <algorithm>

namespace nightjar {
namespace {

bool hasConfig(const Path& folder) {
  return std::ranges::any_of(Strings{"lit.site.cfg", "lit.site.cfg.py", "lit.cfg", "lit.cfg.py"},
                             [&](const std::string& name) { return isFile(folder / name); });
}

/// The topmost folders that lit takes for a suite.
void findRoots(const Path& folder, std::vector<Path>& roots) {
  if (hasConfig(folder)) {
    roots.push_back(folder);
    return;
  }
  for (const Path& entry : listFolder(folder))
    if (isFolder(entry) && !fs::is_symlink(entry) && entry.filename() != "CMakeFiles")
      findRoots(entry, roots);
}

/// Reads what --show-suites and --show-tests print.
void readListing(const std::string& listing, const Path& root, const Path& buildFolder,
                 std::vector<LitEntry>& entries) {
  constexpr std::string_view separator = " :: ";
  std::map<std::string, Path> sourceRoots;
  std::map<std::string, Path> execRoots;
  std::string suite;
  bool amongTests = false;
  for (const std::string& written : split(listing, '\n')) {
    const std::string line = trim(written);
    const auto value = [&] { return Path(trim(line.substr(line.find(':') + 1))); };
    if (line == "-- Available Tests --") {
      amongTests = true;
    } else if (const std::size_t at = line.find(separator); amongTests && at != line.npos) {
      suite = line.substr(0, at);
      const std::string path = line.substr(at + separator.size());
      const Path inner = execRoots[suite];
      const bool nested = inner.string().starts_with(root.string()) && hasConfig(inner);
      const Path address = absolutePath(path, nested ? inner : root);
      Path name = address.lexically_relative(buildFolder);
      if (name.extension() == ".test")
        name.replace_extension();
      entries.push_back({name, address, sourceRoots[suite] / path});
    } else if (line.starts_with("Source Root")) {
      sourceRoots[suite] = value();
    } else if (line.starts_with("Exec Root")) {
      execRoots[suite] = value();
    } else if (line.ends_with(" tests") && contains(line, " - ")) {
      suite = line.substr(0, line.rfind(" - "));
    }
  }
}

/// lit, shells, QEMU and llvm-test-suite's timer each have their words for it.
bool tellsOfSignal(const std::string& output) {
  return std::ranges::any_of(Strings{"Exit Code: -", "exit status: -", "terminated by signal",
                                     "uncaught target signal", "Segmentation fault",
                                     "Illegal instruction", "Bus error", "Floating point exception",
                                     " Aborted "},
                             [&](const std::string& words) { return contains(output, words); });
}

/// Without what differs from run to run: our folders' names, and the dates in a diff's heading.
std::string steady(std::string output, const Path& buildFolder, const Path& scratch) {
  output = replaceAll(std::move(output), buildFolder.string(), "<build>");
  Strings lines = split(replaceAll(std::move(output), scratch.string(), "<tmp>"), '\n');
  std::erase_if(lines, [](const std::string& line) {
    return line.find_first_not_of("#-`* \t") == std::string::npos || line.starts_with("# RUN: ") ||
           line.starts_with("# note: ") ||
           (contains(line, "\t") &&
            (contains(line, "--- ") || contains(line, "+++ ") || contains(line, "*** ")));
  });
  return join(lines, "\n");
}

void judge(const LitResult& result, const std::string& output, LitRun& run) {
  using enum LitResult::Outcome;
  // A test that passes against expectations shows a mended compiler, not a broken one.
  if (result.outcome == ExpectedFailure || result.outcome == NotRun || result.code == "XPASS") {
    run.detail = "lit says " + result.code;
    return;
  }
  if (result.outcome == Passed) {
    run.hasCost = !result.numbers.contains("MicroBenchmarks");
    return;
  }
  run.status = result.outcome == NotBuilt   ? Status::CompileError
               : result.outcome == TimedOut ? Status::Timeout
               : tellsOfSignal(output)      ? Status::Crash
                                            : Status::WrongOutput;
  constexpr std::size_t longestDetail = 2000;
  const std::string end = lastLines(output, 8);
  run.detail = trim(fmt::format("lit says {}\n{}", result.code,
                                end.substr(end.size() - std::min(end.size(), longestDetail))));
  if (run.status == Status::WrongOutput)
    run.outputHash = hashOf(output);
}

} // namespace

Lit::Lit(Program whole, Path buildFolder, Environment environment)
    : whole_(std::move(whole)), buildFolder_(std::move(buildFolder)),
      environment_(std::move(environment)) {
  environment_["PYTHONDONTWRITEBYTECODE"] = "1";
  environment_["PYTHONHASHSEED"] = "0";
  environment_["LIT_PRESERVES_TMP"] = "1";
  // Debian keeps FileCheck and `not` beside its lit, off the $PATH.
  const Path tools = absolutePath("../../../../bin", fs::canonical(whole_.project->lit));
  if (isExecutable(tools / "FileCheck"))
    environment_["PATH"] += ":" + tools.string();
}

std::vector<LitEntry> Lit::list(std::string& problem) const {
  problem = "the build folder has no lit.site.cfg or lit.cfg";
  std::vector<Path> roots;
  findRoots(buildFolder_, roots);
  std::vector<LitEntry> entries;
  for (const Path& root : roots) {
    Command command{.words = {whole_.project->lit, "--show-suites", "--show-tests", root},
                    .folder = buildFolder_,
                    .environment = environment_,
                    .limits = {.seconds = 600}};
    append(command.words, whole_.project->litOptions);
    const Outcome outcome = nightjar::run(command);
    if (!outcome.succeeded()) {
      problem = "lit lists no tests: " + lastLines(outcome.errors, 6);
      return {};
    }
    readListing(outcome.output, root, buildFolder_, entries);
    // Several lits at once would tear this file, and then fail to read it.
    std::error_code exists;
    fs::create_symlink("/dev/null", root / ".lit_test_times.txt", exists);
  }
  std::ranges::sort(entries, {}, &LitEntry::name);
  return entries;
}

LitRun Lit::run(const LitEntry& entry, double slowdown) const {
  constexpr double startSeconds = 10;
  constexpr std::uint32_t ownProcesses = 16;
  constexpr std::uint64_t ownBytes = std::uint64_t{256} << 20;
  const ScratchFolder scratch;
  const Path file = scratch.path() / "results.json";
  Command command{
      .words = {whole_.project->lit, "-j1", "-q", "-o", file, entry.address},
      .folder = buildFolder_,
      .environment = environment_,
      .limits = {.seconds = (whole_.timeout * slowdown) + startSeconds,
                 .memoryBytes = whole_.memoryLimit + ownBytes,
                 .fileBytes = std::max(whole_.outputLimit, std::uint64_t{1} << 30),
                 .processes = static_cast<std::uint32_t>(whole_.processLimit) + ownProcesses,
                 .repeatable = true},
      .outputBytes = whole_.outputLimit};
  append(command.words, whole_.project->litOptions);
  command.environment["TMPDIR"] = scratch.path();
  const Outcome outcome = nightjar::run(command);
  if (outcome.ending != Ending::Exited && outcome.ending != Ending::Signalled)
    return {.status = statusOfEnding(outcome), .detail = outcome.describe()};

  std::vector<LitResult> results;
  try {
    if (isFile(file))
      results = readLitResults(readFile(file), "lit's results");
  } catch (const InputError& error) {
    throw Fault("{}: {}", entry.name, error.what());
  }
  const auto own = std::ranges::find(results, "", &LitResult::parent);
  if (own == results.end())
    throw Fault("lit gave no result for {}, and ended with {}\n{}", entry.name, outcome.describe(),
                indent(lastLines(outcome.errors, 8), "    "));
  LitRun run{.numbers = own->numbers};
  judge(*own, steady(own->output, buildFolder_, scratch.path()), run);
  if (run.status != Status::Pass) {
    requireFreeSpace(scratch.path());
    // A wrong output may say "not found" too.
    const bool byShell =
        contains(own->output, "Exit Code: 127") || contains(own->output, ".script: line ");
    if (const std::string advice = adviceOnMissingTool(own->output); byShell && !advice.empty())
      throw Fault("lit cannot run {}:{}", entry.name, advice);
    return run;
  }
  if (const auto measured = run.numbers.extract("exec_time"))
    run.time = {"lit's exec_time", {measured.mapped()}};
  else
    run.time = {"wall clock of the test's commands", {own->elapsed.value_or(outcome.seconds)}};
  for (const LitResult& micro : results)
    if (!micro.parent.empty() && micro.numbers.contains("exec_time"))
      run.numbers["micro." + micro.name.substr(micro.name.find(':', micro.parent.size()) + 1)] =
          micro.numbers.at("exec_time");
  return run;
}

} // namespace nightjar
