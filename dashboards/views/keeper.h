// A thread that makes digests, blocks and noise before a page asks for them. That is also how the
// runs of an older database get theirs. No reply depends on it for more than its speed, and the
// subjects of imported commits.
//
// It looks for work only when it is woken, so an idle server leaves the database alone.
#pragma once

#include "dashboards/views/history.h"
#include "harness/store/connection_pool.h"

#include <atomic>
#include <thread>

namespace nightjar::views {

class Keeper {
public:
  explicit Keeper(HistoryCache& cache);

  /// It will look soon, but not more often than every few seconds.
  void wake();
  /// How often it has brought everything up to date.
  std::size_t rounds() const { return rounds_; }

private:
  void run(const std::stop_token& stop);
  void makeRound(const std::stop_token& stop);

  HistoryCache& cache_;
  ConnectionPool connection_{1};
  /// Of each source, when it was last brought up to date.
  std::optional<std::map<std::string, std::string>> stamps_;
  std::atomic<std::size_t> rounds_ = 0;
  std::mutex mutex_;
  std::condition_variable_any woken_;
  bool wanted_ = true;
  std::jthread thread_;
};

} // namespace nightjar::views
