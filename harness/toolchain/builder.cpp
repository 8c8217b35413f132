#include "harness/toolchain/builder.h"

#include "harness/support/hash.h"
#include "harness/support/parallel.h"
#include "harness/support/retry.h"
#include "harness/toolchain/surroundings.h"

#include <algorithm>

namespace nightjar {
namespace {

std::string prebuiltContent(const std::string& commit) {
  return "prebuilt " + commit;
}

} // namespace

Builder::Builder(const CompilerConfig& config, const Repository& repository,
                 const Path& stateFolder, std::uint64_t cacheBytes, BuildHosts* hosts)
    : config_(config), repository_(repository), stateFolder_(stateFolder), hosts_(hosts) {
  for (unsigned number = 0; number < (hosts == nullptr ? 1 : hosts->mostBuilds()); ++number)
    lanes_.emplace_back(config, repository, stateFolder, cacheBytes, number);
  if (hosts != nullptr && !lanes_.front().isShared())
    throw InputError("other machines cannot build in {}, whose name a recipe would have to quote; "
                     "set NIGHTJAR_HOME to a plainer path",
                     stateFolder.string());
  std::string key =
      hashOf(config.build, config.cc, buildToolsKey(config, lanes_.front().environment()));
  for (const std::string& more : {config.cxx, config.prebuilt})
    if (!more.empty())
      key = hashOf(key, more);
  for (BuildLane& lane : lanes_)
    lane.recipeKey = key;
}

const std::string& Builder::contentOf(const std::string& commit) {
  std::string& content = contents_[commit];
  // A script may ask git where it is, so equal trees are not enough for it.
  if (content.empty())
    content = config_.cc.empty() || config_.build.empty()
                  ? commit
                  : repository_.contentKey(commit, config_.paths);
  return content;
}

/// From now on the commit shares no build with those that differ from it outside `paths`.
void Builder::requireOwnTree(const std::string& commit) {
  if (config_.paths.empty() || contentOf(commit) == commit)
    return;
  const auto from = builtFrom_.find(contentOf(commit));
  if (from != builtFrom_.end() && from->second == commit)
    return;
  std::string tree = repository_.contentKey(commit, {});
  if (from == builtFrom_.end() || repository_.contentKey(from->second, {}) != tree)
    contents_[commit] = std::move(tree);
}

bool Builder::isBuilt(const std::string& commit) {
  const std::string& content = contentOf(commit);
  return failures_.contains(content) || lanes_.front().has(prebuiltContent(commit)) ||
         std::ranges::any_of(lanes_, [&](const BuildLane& lane) { return lane.has(content); });
}

std::optional<Build> Builder::cached(const std::string& content, Freshness freshness) {
  if (const auto failed = failures_.find(content); failed != failures_.end())
    return failed->second;
  for (const bool onlyClean : {true, false})
    for (BuildLane& lane : lanes_)
      if (onlyClean ? lane.builtClean(content) : freshness == Freshness::Any)
        if (std::optional<Build> build = lane.cached(content))
          return build;
  return std::nullopt;
}

std::optional<Build> Builder::prebuilt(const std::string& commit) {
  if (config_.prebuilt.empty() || notPrebuilt_.contains(commit))
    return std::nullopt;
  std::optional<Build> build = lanes_.front().cached(prebuiltContent(commit));
  if (build)
    return build;
  build = lanes_.front().fetch(commit, prebuiltContent(commit));
  if (build)
    ++builds_;
  else
    notPrebuilt_.insert(commit);
  return build;
}

Build Builder::build(const std::string& commit, Freshness freshness) {
  if (!config_.prebuilt.empty() && config_.build.empty())
    return prebuilt(commit).value_or(
        Build{.failure = fmt::format(R"(there is no prebuilt {}, and no "build" to make it with)",
                                     shortId(commit))});
  if (freshness != Freshness::Any)
    requireOwnTree(commit);
  // Once a revision has been built to confirm something, its samples keep coming from that build.
  if (freshness == Freshness::Any && !lanes_.front().builtClean(contentOf(commit)))
    if (std::optional<Build> fetched = prebuilt(commit))
      return std::move(*fetched);
  if (freshness != Freshness::Again)
    if (std::optional<Build> known = cached(contentOf(commit), freshness))
      return std::move(*known);
  return make(commit, lanes_.front(), freshness != Freshness::Any);
}

unsigned Builder::vacancies() {
  // Fetching is quick, and happens here.
  if (hosts_ == nullptr || !config_.prebuilt.empty())
    return 1;
  return std::clamp<unsigned>(hosts_->vacancies(), 1, lanes_.size());
}

void Builder::buildTogether(const Strings& commits) {
  Strings wanted;
  std::set<std::string> contents;
  for (const std::string& commit : commits)
    if (wanted.size() < lanes_.size() && !isBuilt(commit) &&
        contents.insert(contentOf(commit)).second)
      wanted.push_back(commit);
  if (wanted.size() > 1)
    log::note("building {} at once", plural(wanted.size(), "revision"));
  parallelFor(wanted.size(), wanted.size(),
              [&](std::size_t index) { make(wanted[index], lanes_[index], false); });
}

Build Builder::make(const std::string& commit, BuildLane& lane, bool clean) {
  Lock lock(mutex_);
  if (builds_ == 0)
    removeAbandonedLanes(stateFolder_);
  const std::string& content = contentOf(commit);
  Build build = fromSource(commit, lane, clean || !config_.incremental, lock);
  builtFrom_[content] = commit;
  failures_.erase(content);
  if (!build.succeeded())
    failures_.emplace(content, build);
  return build;
}

Build Builder::fromSource(const std::string& commit, BuildLane& lane, bool clean, Lock& lock) {
  const auto runner = [&](Command command) {
    ++builds_;
    if (hosts_ == nullptr)
      return run(command);
    if (!config_.environment.contains("JOBS"))
      command.environment["JOBS"] = "";
    // With these, ccache serves one lane with what another has compiled.
    command.environment.try_emplace("CCACHE_BASEDIR", command.folder.parent_path());
    command.environment.try_emplace("CCACHE_NOHASHDIR", "1");
    lock.unlock();
    Outcome outcome =
        hosts_->runRecipe(command, fmt::format("build {} {}", config_.name, shortId(commit)));
    lock.lock();
    return outcome;
  };
  const auto attempt = [&] {
    // Without a recipe, the checkout is the build.
    builds_ += config_.build.empty() ? 1 : 0;
    return retryingLosses([&] {
      if (!lock)
        lock.lock();
      return lane.build(commit, contentOf(commit), clean, runner);
    });
  };
  Build build = attempt();
  if (!build.succeeded() && !std::exchange(clean, true))
    build = attempt();
  return build;
}

} // namespace nightjar
