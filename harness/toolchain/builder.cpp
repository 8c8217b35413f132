#include "harness/toolchain/builder.h"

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

/// Every edit of a recipe leaves a checkout behind, which no size limit reaches.
void removeAbandonedHomes(const Path& homes) {
  constexpr std::chrono::days longestRest(30);
  for (const Path& home : listFolder(homes))
    if (fs::last_write_time(home) < fs::file_time_type::clock::now() - longestRest)
      removeTree(home);
}

Path makeHome(const CompilerConfig& config, const Path& stateFolder) {
  Path home = stateFolder / "compilers" /
              hashOf(config.repo, config.build, config.cc.empty()).substr(0, 16);
  fs::create_directories(home / "logs");
  fs::last_write_time(home, fs::file_time_type::clock::now());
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

void trimLogs(const Path& folder) {
  constexpr std::size_t keptLogs = 200;
  std::vector<Path> logs = listFolder(folder);
  if (logs.size() <= keptLogs)
    return;
  std::ranges::sort(logs, std::greater(), [](const Path& log) { return fs::last_write_time(log); });
  for (std::size_t i = keptLogs; i < logs.size(); ++i)
    fs::remove(logs[i]);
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

Builder::Builder(const CompilerConfig& config, const Repository& repository,
                 const Path& stateFolder, std::uint64_t cacheBytes)
    : config_(config), repository_(repository), home_(makeHome(config, stateFolder)),
      live_((suitsRecipes(home_) ? home_ : plainAlias(home_)) / "live"),
      cache_(stateFolder / "builds", home_ / "live", cacheBytes),
      environment_(inheritedEnvironment()) {
  environment_["PREFIX"] = live_ / "prefix";
  environment_["PWD"] = live_ / "source";
  environment_["JOBS"] = std::to_string(processorCount());
  environment_["SOURCE_DATE_EPOCH"] = sourceDateEpoch;
  for (const auto& [name, value] : config.environment)
    environment_[name] = value;
  recipeKey_ = hashOf(config.build, config.cc, buildToolsKey(config, environment_));
  if (!config.cxx.empty())
    recipeKey_ = hashOf(recipeKey_, config.cxx);
}

std::string Builder::keyOf(const std::string& commit) {
  std::string& key = keys_[commit];
  if (key.empty()) {
    // A script may ask git where it is, so equal trees are not enough for it.
    const std::string content =
        keepsCheckout() ? commit : repository_.contentKey(commit, config_.paths);
    key = hashOf(content, recipeKey_, live_.string());
  }
  return key;
}

Build Builder::describe(const BuildCache::Stamp& stamp) const {
  const bool hasCheckout = isFolder(live_ / "source");
  Build build{.cc = live_ / "prefix" / config_.cc,
              .cxx = config_.cxx.empty() ? Path() : live_ / "prefix" / config_.cxx,
              .environment = compilerEnvironment(config_),
              .identity =
                  hasCheckout ? stamp.key : hashOf(stamp.identity, config_.cc + config_.cxx),
              .clean = stamp.clean,
              .checkout = live_ / "source",
              .scriptEnvironment = environment_};
  build.environment["PREFIX"] = live_ / "prefix";
  return build;
}

bool Builder::isBuilt(const std::string& commit) {
  const std::string key = keyOf(commit);
  return failures_.contains(key) || cache_.has(key);
}

Build Builder::build(const std::string& commit, Freshness freshness) {
  const std::string key = keyOf(commit);
  if (freshness != Freshness::Again) {
    if (const auto failed = failures_.find(key); failed != failures_.end())
      return failed->second;
    if (freshness == Freshness::Any || builtClean_.contains(key))
      if (const std::optional<BuildCache::Stamp> stamp = cache_.activate(key))
        return describe(*stamp);
  }
  bool clean = freshness != Freshness::Any || !config_.incremental;
  Build build = attempt(commit, key, clean);
  if (!build.succeeded() && !clean) {
    clean = true;
    build = attempt(commit, key, clean);
  }
  failures_.erase(key);
  if (!build.succeeded())
    failures_.emplace(key, build);
  return build;
}

Build Builder::attempt(const std::string& commit, const std::string& key, bool& clean) {
  cache_.vacate();
  if (builds_ == 0)
    removeAbandonedHomes(home_.parent_path());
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
  std::string failure = runRecipe(commit);
  // Out of the way, a checkout cannot be used by a cached compiler of another revision.
  if (!keepsCheckout() && isFolder(live_ / "source") &&
      (!failure.empty() || !prefixNeedsCheckout()))
    fs::rename(live_ / "source", home_ / "checkout");
  if (!failure.empty())
    return {.failure = std::move(failure)};
  if (clean)
    builtClean_.insert(key);
  else
    builtClean_.erase(key);
  return describe(cache_.seal(key, clean));
}

/// Returns whether the checkout is free of leftovers.
bool Builder::prepareCheckout(const std::string& commit, bool clean) const {
  const Path source = live_ / "source";
  if (isFolder(home_ / "checkout"))
    fs::rename(home_ / "checkout", source);
  // make would keep objects that were built with other flags or another host compiler.
  const Path lastRecipe = home_ / "recipe";
  clean = clean || !isFile(lastRecipe) || readFile(lastRecipe) != recipeKey_;
  writeFile(lastRecipe, recipeKey_);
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

std::string Builder::runRecipe(const std::string& commit) {
  ++builds_;
  const Path logFile = home_ / "logs" / (commit + ".log");
  std::string problem;
  if (!config_.build.empty()) {
    const Outcome outcome = run({.words = shell(config_.build),
                                 .folder = live_ / "source",
                                 .environment = environment_,
                                 .logFile = logFile,
                                 .limits = {.seconds = config_.buildTimeout},
                                 .outputBytes = std::size_t{256} << 20});
    trimLogs(home_ / "logs");
    if (!outcome.succeeded())
      problem = "the build ended with " + outcome.describe();
  }
  for (const std::string& driver : {config_.cc, config_.cxx})
    if (problem.empty() && !driver.empty() && !isExecutable(live_ / "prefix" / driver))
      problem = "the build left no executable $PREFIX/" + driver;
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
bool Builder::prefixNeedsCheckout() const {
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
