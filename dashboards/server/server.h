// `nightjar serve`: the checks that every request passes, and the routes behind them.
#pragma once

#include "harness/support/text.h"

#include <functional>

namespace nightjar::server {

struct Settings {
  /// "HOST:PORT", or a port on loopback. With port 0 the system chooses one.
  std::string listen = "127.0.0.1:8000";
  /// Those under which others reach the server, through a proxy or by a name of their own.
  Strings urls;
  /// In which to look up orders that are commit hashes.
  Strings repositories;
};

/// Calls `ready` with the URL once clients can connect, and returns when the process is
/// interrupted.
void serve(const Settings& settings, const std::function<void(const std::string& url)>& ready);

} // namespace nightjar::server
