#include "harness/store/connection_pool.h"

#include "harness/store/database.h"

namespace nightjar {

ConnectionPool::Lease ConnectionPool::take() {
  std::unique_ptr<Connection> connection;
  {
    std::unique_lock lock(mutex_);
    returned_.wait(lock, [&] { return free_ > 0; });
    --free_;
    // The one used last has the warmest caches.
    if (!idle_.empty()) {
      connection = std::move(idle_.back());
      idle_.pop_back();
    }
  }
  try {
    if (!connection || !connection->isAlive()) {
      connection.reset();
      const std::lock_guard lock(opening_);
      connection = std::make_unique<Connection>(openDatabase());
    }
  } catch (...) {
    giveBack(nullptr);
    throw;
  }
  return {connection.release(),
          [this](Connection* used) { giveBack(std::unique_ptr<Connection>(used)); }};
}

void ConnectionPool::giveBack(std::unique_ptr<Connection> connection) {
  const std::lock_guard lock(mutex_);
  if (connection)
    idle_.push_back(std::move(connection));
  ++free_;
  returned_.notify_one();
}

} // namespace nightjar
