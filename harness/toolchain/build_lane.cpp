#include "harness/toolchain/build_lane.h"

#include "harness/support/error.h"
#include "harness/support/hash.h"
#include "harness/support/log.h"
#include "harness/support/parallel.h"
#include "harness/support/places.h"
#include "harness/support/tools.h"
#include "harness/toolchain/git.h"
#include "harness/toolchain/surroundings.h"

#include <algorithm>
#include <fstream>

#include <sys/statvfs.h>

namespace nightjar {
namespace {

Path makeHome(const CompilerConfig& config, const Path& stateFolder, unsigned number) {
  std::string name = hashOf(config.repo, config.build, config.cc.empty());
  if (number != 0)
    name = hashOf(name, number);
  Path home = stateFolder / "compilers" / name.substr(0, 16);
  fs::create_directories(home / "logs");
  markUsed(home);
  return home;
}

/// Whether a recipe can use the path unquoted in sh, in make's rules, in $PATH and after -Wl,.
bool suitsRecipes(const std::string& path) {
  return shellQuote(path) == path && path.find_first_of(":,%=@") == std::string::npos;
}

std::string endOfLog(const Path& file) {
  std::string end(std::size_t{1} << 16, '\0');
  std::ifstream stream(file, std::ios::ate);
  stream.seekg(std::max<std::streamoff>(std::streamoff(stream.tellg()) - std::ssize(end), 0));
  end.resize(stream.read(end.data(), std::ssize(end)).gcount());
  return lastLines(end, 12);
}

/// A build that fills a disk removes its unfinished files, so some room is left afterwards.
bool isNearlyFull(const Path& folder) {
  constexpr std::uint64_t roomyBytes = std::uint64_t{1} << 30;
  constexpr std::uint64_t roomyFiles = 1000;
  struct statvfs disk{};
  return ::statvfs(folder.c_str(), &disk) == 0 &&
         (disk.f_bavail * disk.f_frsize < roomyBytes ||
          (disk.f_files != 0 && disk.f_favail < roomyFiles));
}

Path temporaryFolder(const Environment& environment) {
  return environment.contains("TMPDIR") ? environment.at("TMPDIR") : "/tmp";
}

bool compilesSmallProgram(const Build& build) {
  const ScratchFolder scratch;
  writeFile(scratch.path() / "small.c",
            "#include <stdarg.h>\n#include <stddef.h>\nint main(void) { return 0; }\n");
  return run({.words = {build.cc, "small.c", "-o", "small"},
              .folder = scratch.path(),
              .environment = build.environment,
              .limits = {.seconds = 60},
              .mayBeInvalid = true})
      .succeeded();
}

bool failsWithoutCheckout(const Build& build) {
  const Path aside = build.checkout.string() + ".aside";
  fs::rename(build.checkout, aside);
  const bool works = compilesSmallProgram(build);
  fs::rename(aside, build.checkout);
  return !works && compilesSmallProgram(build);
}

} // namespace

void removeAbandonedLanes(const Path& stateFolder) {
  constexpr std::chrono::days longestRest(30);
  for (const Path& home : listFolder(stateFolder / "compilers"))
    if (fs::last_write_time(home) < fs::file_time_type::clock::now() - longestRest)
      removeTree(home);
}

BuildLane::BuildLane(const CompilerConfig& config, const Repository& repository,
                     const Path& stateFolder, std::uint64_t cacheBytes, unsigned number)
    : config_(config), repository_(repository), home_(makeHome(config, stateFolder, number)),
      live_((suitsRecipes(home_) ? home_ : plainAlias(home_)) / "live"),
      cache_(stateFolder / "builds", home_ / "live", cacheBytes),
      environment_(inheritedEnvironment()) {
  environment_["PREFIX"] = live_ / "prefix";
  environment_["PWD"] = live_ / "source";
  environment_["JOBS"] = std::to_string(processorCount());
  environment_["SOURCE_DATE_EPOCH"] = sourceDateEpoch;
  for (const auto& [name, value] : config.environment)
    environment_[name] = value;
}

std::string BuildLane::keyOf(const std::string& content) const {
  return hashOf(content, recipeKey, live_.string());
}

Build BuildLane::describe(const BuildCache::Stamp& stamp) const {
  const bool hasCheckout = isFolder(live_ / "source");
  Build build{.cc = live_ / "prefix" / config_.cc,
              .cxx = config_.cxx.empty() ? Path() : live_ / "prefix" / config_.cxx,
              .environment = compilerEnvironment(config_),
              .identity =
                  hasCheckout ? stamp.key : hashOf(stamp.identity, config_.cc + config_.cxx),
              .clean = stamp.clean,
              .prebuilt = isFile(live_ / "prebuilt"),
              .checkout = live_ / "source",
              .scriptEnvironment = environment_};
  build.environment["PREFIX"] = live_ / "prefix";
  return build;
}

std::optional<Build> BuildLane::cached(const std::string& content) {
  const std::optional<BuildCache::Stamp> stamp = cache_.activate(keyOf(content));
  return stamp ? std::optional(describe(*stamp)) : std::nullopt;
}

Build BuildLane::seal(const std::string& content, bool clean) {
  if (clean)
    builtClean_.insert(content);
  else
    builtClean_.erase(content);
  return describe(cache_.seal(keyOf(content), clean));
}

std::optional<Build> BuildLane::fetch(const std::string& commit, const std::string& content) {
  constexpr int noSuchRevision = 125;
  cache_.vacate();
  fs::create_directories(live_ / "prefix");
  log::progress(fmt::format("fetching {} {}", config_.name, shortId(commit)));
  Command command{.words = shell(config_.prebuilt),
                  .folder = config_.folder,
                  .environment = environment_,
                  .limits = {.seconds = config_.buildTimeout}};
  command.environment["PWD"] = config_.folder;
  command.environment["REVISION"] = commit;
  const Outcome outcome = run(command);
  if (outcome.ending == Ending::Exited && outcome.code == noSuchRevision)
    return std::nullopt;
  const std::string problem =
      outcome.succeeded() ? missingDriver() : "ended with " + outcome.describe();
  if (!problem.empty())
    throw Fault("cannot fetch {} {}: \"prebuilt\" {}; for a revision that has no build, it should "
                "end with 125\n{}",
                config_.name, shortId(commit), problem,
                indent(lastLines(outcome.errors, 6), "    "));
  writeFile(live_ / "prebuilt", "");
  return seal(content, config_.build.empty());
}

Build BuildLane::build(const std::string& commit, const std::string& content, bool& clean,
                       const RecipeRunner& runner) {
  cache_.vacate();
  try {
    clean = prepareCheckout(commit, clean);
  } catch (const BrokenCommit& broken) {
    clean = true;
    fs::rename(live_ / "source", home_ / "checkout");
    return {.failure = broken.what()};
  }
  fs::create_directories(live_ / "prefix");
  log::progress(fmt::format("building {} {}{}", config_.name, shortId(commit),
                            clean ? "" : " (incremental)"));
  std::string failure = runRecipe(commit, runner);
  // Out of the way, a checkout cannot be used by a cached compiler of another revision.
  if (!keepsCheckout() && isFolder(live_ / "source") &&
      (!failure.empty() || !prefixNeedsCheckout()))
    fs::rename(live_ / "source", home_ / "checkout");
  if (!failure.empty())
    return {.failure = std::move(failure)};
  return seal(content, clean);
}

/// Returns whether the checkout is free of leftovers.
bool BuildLane::prepareCheckout(const std::string& commit, bool clean) const {
  const Path source = live_ / "source";
  if (isFolder(home_ / "checkout"))
    fs::rename(home_ / "checkout", source);
  // make would keep objects that were built with other flags or another host compiler.
  const Path lastRecipe = home_ / "recipe";
  clean = clean || !isFile(lastRecipe) || readFile(lastRecipe) != recipeKey;
  writeFile(lastRecipe, recipeKey);
  try {
    repository_.checkout(commit, source, clean);
  } catch (const BrokenCommit&) {
    throw;
  } catch (const Fault&) {
    removeTree(source); // The last build may have damaged it.
    repository_.checkout(commit, source, true);
  }
  // `git status` does not show what submodules ignore.
  return clean ||
         (!isFile(source / ".gitmodules") &&
          git(source, {"status", "--porcelain", "--ignored", "--untracked-files=normal"}).empty());
}

std::string BuildLane::missingDriver() const {
  for (const std::string& driver : {config_.cc, config_.cxx})
    if (!driver.empty() && !isExecutable(live_ / "prefix" / driver))
      return "left no executable $PREFIX/" + driver;
  return "";
}

std::string BuildLane::runRecipe(const std::string& commit, const RecipeRunner& runner) const {
  const Path logFile = home_ / "logs" / (commit + ".log");
  std::string problem;
  if (!config_.build.empty()) {
    const Outcome outcome = runner({.words = shell(config_.build),
                                    .folder = live_ / "source",
                                    .environment = environment_,
                                    .logFile = logFile,
                                    .limits = {.seconds = config_.buildTimeout},
                                    .outputBytes = std::size_t{256} << 20});
    trimFolder(home_ / "logs", config_.logBytes);
    if (!outcome.succeeded())
      problem = "the build ended with " + outcome.describe();
  }
  // Listing it makes a network file system look at the folder again.
  listFolder(live_ / "prefix");
  if (const std::string missing = missingDriver(); problem.empty() && !missing.empty())
    problem = "the build " + missing;
  if (problem.empty())
    return "";
  const std::string tail = endOfLog(logFile);
  requireFreeSpace(home_);
  // A commit can make its build say anything, so the disks have to bear it out.
  if (contains(tail, "No space left on device") &&
      (isNearlyFull(home_) || isNearlyFull(temporaryFolder(environment_))))
    throw Fault("the build of {} ran out of disk space; see {}", shortId(commit), logFile.string());
  if (tail.empty())
    return problem;
  return fmt::format("{}\n{}{}\nfull log: {}", problem, tail, adviceOnMissingTool(tail),
                     logFile.string());
}

/// Whether `cc` itself, or something under $PREFIX, leads back into the checkout.
bool BuildLane::prefixNeedsCheckout() const {
  for (const Path driver : {config_.cc, config_.cxx})
    if (!driver.empty() && *driver.lexically_normal().begin() == "..")
      return true;
  const std::string real = (home_ / "live/source").string();
  const std::string seen = (live_ / "source").string();
  bool mentioned = false;
  for (const Path& entry : listTree(live_ / "prefix")) {
    std::error_code dangling;
    if (fs::is_symlink(entry)) {
      if (fs::canonical(entry, dangling).string().starts_with(real))
        return true;
    } else if (isFile(entry)) {
      const bool script = isExecutable(entry) && readHead(entry, 2) == "#!";
      if (mentioned && !script)
        continue;
      const std::string content = readFile(entry);
      if (contains(content, real) || (seen != real && contains(content, seen))) {
        if (script)
          return true;
        mentioned = true;
      }
    }
  }
  // In a binary the path may be a folder of libraries or headers, or only debug information.
  return mentioned && failsWithoutCheckout(describe({}));
}

} // namespace nightjar
