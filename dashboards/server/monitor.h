// /metrics, in Prometheus's text format: how the server is doing, and how the nights are.
#pragma once

#include "dashboards/server/routes.h"

#include <array>
#include <mutex>

namespace nightjar::server {

class Monitor {
public:
  /// `route` is a pattern and never a path, so there are few of them.
  void count(const std::string& route, int status, double seconds);
  /// `rounds` are the keeper's.
  Response report(Call& call, std::size_t rounds);

private:
  static constexpr std::array<double, 8> bounds = {0.005, 0.01, 0.025, 0.05, 0.1, 0.5, 2.5, 10};

  struct Counts {
    std::map<int, std::size_t> byStatus;
    /// Of the requests that took at most each of the bounds.
    std::array<std::size_t, bounds.size()> within{};
    std::size_t all = 0;
    double seconds = 0;
  };

  std::mutex mutex_;
  std::map<std::string, Counts> routes_;
};

} // namespace nightjar::server
