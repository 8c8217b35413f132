// Subjects, authors and parents of commits, and where their forge shows them. They are copied from
// git when it is at hand, so that a server needs no repository and runs no program for a request.
#pragma once

#include "harness/store/source.h"
#include "harness/support/files.h"

namespace nightjar {

class Compiler;

struct Commit {
  /// A full hash if the commit is known, and else the name that was asked for.
  std::string revision;
  /// These are empty or 0 if they are not known.
  std::string subject;
  std::string author;
  Timestamp date = 0;
  /// A URL with "{commit}" in the place of the hash.
  std::string forge;

  std::string url() const;
};

/// Whether it looks like a hash, whole or abbreviated.
bool mayBeCommit(const std::string& name);

/// The forge of a repository that is cloned from `origin`, by the habits of the known ones. Empty
/// if `origin` is no URL of a host.
std::string forgeOf(const std::string& origin);
/// The forge's page of the commits between two; empty if it has none that we know of.
std::string rangeUrl(const Commit& before, const Commit& after);

class CommitStore {
public:
  explicit CommitStore(Connection& database) : database_(database) {}

  /// Stores the forge of a compiler with a history, and the newest commits up to its tip.
  void recordTip(Compiler& compiler);
  void recordLine(Compiler& compiler, const Strings& line);
  /// Stores the commits that imported orders name, from the repositories that sorted them.
  void recordOrders();

  /// One for each name. `compiler` is empty for orders, which may be abbreviated hashes.
  std::vector<Commit> describe(const std::string& compiler, const Strings& names);
  /// The first parents from `after` back to just after `before`, oldest first; both are full
  /// hashes. Nothing if not all of them are known.
  Strings between(const std::string& before, const std::string& after);

private:
  void record(const Path& repository, const std::string& forge, const Strings& commits,
              bool withAncestors);

  Connection& database_;
};

} // namespace nightjar
