#include "harness/toolchain/compiler.h"

#include "harness/support/error.h"
#include "harness/support/hash.h"
#include "harness/support/log.h"
#include "harness/support/process.h"
#include "harness/support/tools.h"
#include "harness/toolchain/surroundings.h"

#include <algorithm>

#include <sys/stat.h>

namespace nightjar {
namespace {

/// Does `work`, and puts the place of `key` in the config before a complaint about the input.
template <typename Work>
void concerning(const CompilerConfig& config, const char* key, Work work) {
  try {
    work();
  } catch (const InputError& error) {
    if (!config.places.contains(key))
      throw;
    throw InputError("{}: {}", config.places.at(key), error.what());
  }
}

} // namespace

Compiler::Compiler(CompilerConfig config, const Path& stateFolder, std::uint64_t cacheBytes,
                   BuildHosts* hosts)
    : config_(std::move(config)) {
  if (!hasHistory())
    return;
  repository_ = std::make_unique<Repository>(config_.repo, stateFolder);
  builder_ = std::make_unique<Builder>(config_, *repository_, stateFolder, cacheBytes, hosts);
}

Repository& Compiler::repository() {
  concerning(config_, "repo", [&] { repository_->fetch(); });
  return *repository_;
}

std::size_t Compiler::position(const std::string& release) const {
  return std::ranges::find(config_.releases, release, &Release::name) - config_.releases.begin();
}

const std::string& Compiler::tip() {
  if (!tip_.empty())
    return tip_;
  if (!hasHistory())
    return tip_ = config_.releases.back().name;
  Repository& clone = repository();
  std::string commit;
  concerning(config_, "branch", [&] { commit = clone.tip(config_.branch); });
  concerning(config_, "paths", [&] {
    if (!config_.paths.empty() && clone.contentKey(commit, config_.paths).empty())
      throw InputError("\"paths\" of the compiler \"{}\" ({}) matches no file at {}, so no commit "
                       "would ever count; correct it",
                       name(), join(config_.paths, ", "), shortId(commit));
  });
  return tip_ = config_.prebuilt.empty() ? commit : newestPrebuilt(commit);
}

/// Whoever builds them is always a few commits behind, and that is no failure of the tip.
std::string Compiler::newestPrebuilt(const std::string& commit) {
  constexpr int farthest = 200;
  if (builder_->prebuilt(commit))
    return commit;
  for (const std::string& older : repository().ancestors(commit, farthest, {})) {
    if (builder_->prebuilt(older)) {
      log::note("{}: the newest prebuilt revision is {}", name(), shortId(older));
      return older;
    }
  }
  if (!config_.build.empty())
    return commit;
  throw Fault("\"prebuilt\" of {} has neither {} nor any of the {} commits before it", name(),
              shortId(commit), farthest);
}

std::optional<std::string> Compiler::resolve(const std::string& name) {
  if (hasHistory())
    return repository().resolve(name, config_.branch);
  return has(name) ? std::optional(name) : std::nullopt;
}

bool Compiler::has(const std::string& revision) {
  return hasHistory() ? repository().has(revision) : position(revision) < config_.releases.size();
}

Revision Compiler::describe(const std::string& revision) {
  if (hasHistory())
    return repository().describe(revision);
  const Path cc = build(revision).cc;
  const Outcome version = run({.words = {cc, "--version"}, .limits = {.seconds = 30}});
  struct stat status{};
  ::stat(cc.c_str(), &status);
  return {.id = revision,
          .order = static_cast<std::int64_t>(position(revision)) + 1,
          .date = status.st_mtime,
          .subject = version.succeeded() ? firstLine(version.output) : cc.filename().string()};
}

Strings Compiler::line(const std::string& good, const std::string& bad) {
  if (hasHistory())
    return repository().line(good, bad, config_.paths);
  Strings names;
  for (std::size_t i = position(good); i <= position(bad) && i < config_.releases.size(); ++i)
    names.push_back(config_.releases[i].name);
  return names;
}

Build Compiler::build(const std::string& revision, Freshness freshness) {
  if (hasHistory()) {
    repository();
    return builder_->build(revision, freshness);
  }
  const Release& release = config_.releases.at(position(revision));
  return {.cc = requireTool(release.cc),
          .cxx = release.cxx.empty() ? Path() : requireTool(release.cxx),
          .environment = compilerEnvironment(config_),
          .identity = provenance(revision)};
}

bool Compiler::isBuilt(const std::string& revision) {
  if (!hasHistory())
    return true;
  repository();
  return builder_->isBuilt(revision);
}

void Compiler::forgetFailure(const std::string& revision) {
  if (!hasHistory())
    return;
  repository();
  builder_->forgetFailure(revision);
}

std::string Compiler::provenance(const std::string& revision) {
  if (hasHistory())
    return builder_->recipeKey();
  const Release& release = config_.releases.at(position(revision));
  // The name counts too: one file can be gcc or g++, clang or a cross clang.
  Hasher hasher;
  for (const std::string& driver : {release.cc, release.cxx})
    if (!driver.empty())
      hasher.add(Path(driver).filename().string()).add(fileStamp(requireTool(driver)));
  return hasher.hex();
}

} // namespace nightjar
