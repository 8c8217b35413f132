// Tells other processes that this one is at work on something. It is an advisory lock, which
// PostgreSQL drops with the connection, so nothing that was killed looks as if it were running.
// Statements read the view `presence`.
#pragma once

#include "harness/store/connection.h"

namespace nightjar {

class Presence {
public:
  /// In the order of the view's names.
  enum Kind { Night = 1, Bisection, Request, Worker };

  /// Others may be present at the same thing.
  Presence(Connection& database, Kind kind, std::int64_t id);
  /// Null if someone else is.
  static std::unique_ptr<Presence> alone(Connection& database, Kind kind, std::int64_t id);
  ~Presence();
  Presence(const Presence&) = delete;
  Presence& operator=(const Presence&) = delete;

private:
  Connection& database_;
  int lockClass_;
  std::int64_t id_;
};

} // namespace nightjar
