// The only code that writes to a repository other than our own clone. It never forces a push.
#pragma once

#include "harness/toolchain/repository.h"

namespace nightjar {

/// Not being able to read the remote is a Fault.
class Remote {
public:
  Remote(const Repository& clone, std::string address)
      : clone_(clone), address_(std::move(address)) {}

  /// The branch that its HEAD names; empty if it names none.
  std::string defaultBranch() const;
  /// Where the branch is right now; empty if there is no such branch.
  std::string tipOf(const std::string& branch) const;
  /// The same, with the commit brought into our clone.
  std::string fetchTip(const std::string& branch) const;
  /// Moves the branch on to `commit`, but only from `expected`, which is empty for a new branch.
  /// Returns git's complaint; empty if it was done.
  std::string push(const std::string& commit, const std::string& branch,
                   const std::string& expected) const;

private:
  const Repository& clone_;
  std::string address_;
};

} // namespace nightjar
