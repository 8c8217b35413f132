// Gets revisions of a compiler from its git history: from the build cache, ready-made, or by
// building them.
//
// A prebuilt compiler may differ from the recipe's in more than its commit. So where there is a
// recipe, a clean build is always the recipe's: culprits and reverts are then judged on like
// against like. For the same reason, a clean build stands only for the whole tree that it was made
// from: `paths` may lack a file that the build reads.
#pragma once

#include "harness/toolchain/build_hosts.h"
#include "harness/toolchain/build_lane.h"

#include <deque>
#include <mutex>

namespace nightjar {

class Builder {
public:
  /// Without `hosts`, recipes run on this machine.
  Builder(const CompilerConfig& config, const Repository& repository, const Path& stateFolder,
          std::uint64_t cacheBytes, BuildHosts* hosts);

  Build build(const std::string& commit, Freshness freshness);
  /// How many revisions buildTogether() could start on right now.
  unsigned vacancies();
  /// Builds those that are not built, all at once, for build() to find.
  void buildTogether(const Strings& commits);

  /// The revision as `prebuilt` has it, if it does.
  std::optional<Build> prebuilt(const std::string& commit);

  bool isBuilt(const std::string& commit);
  void forgetFailure(const std::string& commit) { failures_.erase(contentOf(commit)); }
  /// How often the recipe, or the command that stands in for it, has been run.
  int builds() const { return builds_; }
  /// Changes with the recipe and with the host tools that it uses.
  const std::string& recipeKey() const { return lanes_.front().recipeKey; }

private:
  using Lock = std::unique_lock<std::mutex>;

  const std::string& contentOf(const std::string& commit);
  void requireOwnTree(const std::string& commit);
  std::optional<Build> cached(const std::string& content, Freshness freshness);
  Build make(const std::string& commit, BuildLane& lane, bool clean);
  Build fromSource(const std::string& commit, BuildLane& lane, bool clean, Lock& lock);

  const CompilerConfig& config_;
  const Repository& repository_;
  Path stateFolder_;
  BuildHosts* hosts_;
  std::deque<BuildLane> lanes_;
  /// Builds take turns at everything but their recipes, since lanes share a clone and a cache.
  std::mutex mutex_;
  std::map<std::string, std::string> contents_;
  /// By content: the commit from which this process has built it.
  std::map<std::string, std::string> builtFrom_;
  std::map<std::string, Build> failures_;
  std::set<std::string> notPrebuilt_;
  int builds_ = 0;
};

} // namespace nightjar
