// Builds revisions of a compiler from its git history, through the build cache.
#pragma once

#include "harness/config/config.h"
#include "harness/toolchain/build.h"
#include "harness/toolchain/build_cache.h"
#include "harness/toolchain/repository.h"

namespace nightjar {

class Builder {
public:
  Builder(const CompilerConfig& config, const Repository& repository, const Path& stateFolder,
          std::uint64_t cacheBytes);

  Build build(const std::string& commit, Freshness freshness);
  bool isBuilt(const std::string& commit);
  void forgetFailure(const std::string& commit) { failures_.erase(keyOf(commit)); }
  /// How often the recipe has been run.
  int builds() const { return builds_; }
  /// Changes with the recipe and with the host tools that it uses.
  const std::string& recipeKey() const { return recipeKey_; }

private:
  /// Without a `cc`, scripts are going to run in the checkout, so it is part of the build.
  bool keepsCheckout() const { return config_.cc.empty(); }
  std::string keyOf(const std::string& commit);
  Build describe(const BuildCache::Stamp& stamp) const;
  /// Runs the recipe once. `clean` becomes true if the checkout turns out to have no leftovers.
  Build attempt(const std::string& commit, const std::string& key, bool& clean);
  bool prepareCheckout(const std::string& commit, bool clean) const;
  std::string runRecipe(const std::string& commit);
  bool prefixNeedsCheckout() const;

  const CompilerConfig& config_;
  const Repository& repository_;
  Path home_;
  /// The live folder as recipes see it.
  Path live_;
  BuildCache cache_;
  Environment environment_;
  std::string recipeKey_;
  std::map<std::string, std::string> keys_;
  std::map<std::string, Build> failures_;
  std::set<std::string> builtClean_;
  int builds_ = 0;
};

} // namespace nightjar
