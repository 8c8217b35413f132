// A bounded number of connections for the threads of a server. They are opened when needed, and one
// that the database has closed is replaced, so a server outlives a restart of PostgreSQL.
#pragma once

#include "harness/store/connection.h"

#include <condition_variable>
#include <functional>
#include <mutex>

namespace nightjar {

class ConnectionPool {
public:
  /// Goes back to the pool when it is dropped.
  using Lease = std::unique_ptr<Connection, std::function<void(Connection*)>>;

  explicit ConnectionPool(std::size_t size) : free_(size) { idle_.reserve(size); }

  /// Waits until one is free.
  Lease take();

private:
  void giveBack(std::unique_ptr<Connection> connection);

  std::mutex mutex_;
  std::condition_variable returned_;
  /// How many more may be leased.
  std::size_t free_;
  std::vector<std::unique_ptr<Connection>> idle_;
  std::mutex opening_;
};

} // namespace nightjar
