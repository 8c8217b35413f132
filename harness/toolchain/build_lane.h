// One place where revisions of a compiler are built, one at a time: a checkout and a $PREFIX.
//
// Revisions that are built at the same time need a lane each. The paths of all lanes have the same
// length, so a compiler that bakes in its $PREFIX costs the same from any of them.
#pragma once

#include "harness/config/config.h"
#include "harness/support/process.h"
#include "harness/toolchain/build.h"
#include "harness/toolchain/build_cache.h"
#include "harness/toolchain/repository.h"

#include <functional>

namespace nightjar {

class BuildLane {
public:
  using RecipeRunner = std::function<Outcome(Command)>;

  BuildLane(const CompilerConfig& config, const Repository& repository, const Path& stateFolder,
            std::uint64_t cacheBytes, unsigned number);

  const Environment& environment() const { return environment_; }
  /// Whether other machines see it under the path that recipes are given.
  bool isShared() const { return live_ == home_ / "live"; }

  // `content` stands for the sources. `recipeKey` must have been set.
  bool has(const std::string& content) const { return cache_.has(keyOf(content)); }
  /// By this process, from a clean checkout.
  bool builtClean(const std::string& content) const { return builtClean_.contains(content); }
  std::optional<Build> cached(const std::string& content);
  /// Runs the recipe once. `clean` becomes true if the checkout turns out to have no leftovers.
  Build build(const std::string& commit, const std::string& content, bool& clean,
              const RecipeRunner& runner);
  /// Runs the command `prebuilt`. Nothing if that has no such revision.
  std::optional<Build> fetch(const std::string& commit, const std::string& content);

  std::string recipeKey;

private:
  /// Without a `cc`, scripts are going to run in the checkout, so it is part of the build.
  bool keepsCheckout() const { return config_.cc.empty(); }
  std::string keyOf(const std::string& content) const;
  Build describe(const BuildCache::Stamp& stamp) const;
  Build seal(const std::string& content, bool clean);
  bool prepareCheckout(const std::string& commit, bool clean) const;
  std::string runRecipe(const std::string& commit, const RecipeRunner& runner) const;
  std::string missingDriver() const;
  bool prefixNeedsCheckout() const;

  const CompilerConfig& config_;
  const Repository& repository_;
  Path home_;
  /// The live folder as recipes see it.
  Path live_;
  BuildCache cache_;
  Environment environment_;
  std::set<std::string> builtClean_;
};

/// Every edit of a recipe leaves a checkout behind, which no size limit reaches.
void removeAbandonedLanes(const Path& stateFolder);

} // namespace nightjar
