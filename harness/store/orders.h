// Where an order belongs in history. A commit hash says nothing by itself, so it is looked up in
// the repositories that we know: those that were added, and those of which the nightly keeps a
// clone. Until one has it, it sorts by the start of its first run, after the commits that had
// arrived before it.
#pragma once

#include "harness/store/source.h"

namespace nightjar {

/// Paths and URLs; those that need no fetch come first.
Strings knownRepositories(Connection& database);

/// Remembers a repository, given by path or URL, and looks up the orders that wait for one. Returns
/// the machines whose runs now sort differently. What is no repository is an InputError.
std::vector<Id> addOrderRepository(Connection& database, const std::string& origin);

/// The repositories on this machine that a config names; none if there is no such file.
Strings localRepositoriesIn(const std::string& configFile);

struct StoredOrder {
  Id id = 0;
  std::string sortKey;
  /// Looking for a new hash also looks for those that still wait.
  std::vector<Id> reorderedMachines;
};

/// Within a transaction that holds lockImported.
StoredOrder findOrAddOrder(Connection& database, Id suite, Id machine, const std::string& name,
                           Timestamp start);

} // namespace nightjar
