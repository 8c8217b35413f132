// Our own bare clone of a watched repository. The watched one is only ever read.
//
// The clone is never garbage-collected, so a measured commit stays even if history is rewritten.
#pragma once

#include "harness/support/error.h"
#include "harness/support/files.h"
#include "harness/support/text.h"
#include "harness/toolchain/revision.h"

#include <deque>
#include <optional>

namespace nightjar {

/// A commit that nobody could check out. That is its own failure, unlike any other Fault.
class BrokenCommit : public Fault {
public:
  using Fault::Fault;
};

/// A URL without the user name and password that it may hold.
std::string withoutCredentials(const std::string& url);

class Repository {
public:
  Repository(std::string origin, const Path& stateFolder);

  const std::string& origin() const { return origin_; }
  const Path& folder() const { return folder_; }

  /// Another repository, with its clone beside this one's.
  Repository sibling(std::string origin) const;

  /// Brings the clone up to date, once a process.
  void fetch();
  /// Fetches, and asks for the commit itself if no branch or tag has it. Returns whether it came.
  bool fetchCommit(const std::string& commit);
  /// Whether the origin has ever answered.
  bool wasFetched() const;
  /// The newest commit of a branch, or of the origin's HEAD if `branch` is empty.
  std::string tip(const std::string& branch);
  /// The commit that a name means in the origin. For a URL, HEAD means the tip of `branch`.
  std::optional<std::string> resolve(const std::string& name, const std::string& branch);

  bool has(const std::string& commit) const;
  bool isAncestor(const std::string& older, const std::string& newer) const;
  bool isShallow() const;
  Revision describe(const std::string& commit) const;
  std::string message(const std::string& commit) const;
  Strings parents(const std::string& commit) const;
  /// The first-parent line from `bad` back to where it joins the ancestry of `good`, oldest first
  /// and starting with that meeting point. With `paths`, only the commits that touch them follow
  /// it. Empty if the two have no history in common.
  Strings line(const std::string& good, const std::string& bad, const Strings& paths) const;
  /// Every commit that `bad` has and `good` lacks, merged branches included, oldest first.
  Strings between(const std::string& good, const std::string& bad, const Strings& paths) const;
  /// The commits after `commit`, up to `last`, that touch one of its files; newest first.
  Strings touchingFilesOf(const std::string& commit, const std::string& last) const;
  /// Up to `count` first-parent ancestors that touch `paths`, newest first.
  Strings ancestors(const std::string& commit, int count, const Strings& paths) const;
  /// Commits after `commit`, up to `last`, that may have undone it: those whose message names it,
  /// and the next few that touch its files.
  Strings possibleFixes(const std::string& commit, const std::string& last) const;
  /// Equal for two commits if the files under `paths` (or all files) are.
  std::string contentKey(const std::string& commit, const Strings& paths) const;

  /// git matches no path inside a submodule, so this adds the whole of each one that `paths` leads
  /// into at a commit or tree. The functions above do it themselves.
  Strings withSubmodules(Strings paths, const std::string& commit) const;

  /// Makes `workTree` a checkout of `commit`, with its submodules. Untracked files stay unless
  /// `clean`.
  void checkout(const std::string& commit, const Path& workTree, bool clean) const;

private:
  std::optional<std::string> lookUp(const Path& repository, const std::string& name) const;
  void fetchRefs(const Strings& refs);
  std::string objectFormat() const;
  /// The commits that `git rev-list` finds between two others.
  Strings walk(Strings options, const std::string& older, const std::string& newer,
               const Strings& paths = {}) const;
  /// The first few files that a commit changes, as pathspecs.
  Strings filesOf(const std::string& commit) const;

  std::string origin_;
  Path folder_;
  bool fetched_ = false;
  /// The arguments and output of the latest walks. Each stage of a night asks for the same range,
  /// which takes git seconds if it is long.
  mutable std::deque<std::pair<Strings, std::string>> walks_;
};

} // namespace nightjar
