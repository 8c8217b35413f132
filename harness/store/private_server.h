// The PostgreSQL server in the state folder. It listens on a Unix socket in a folder that only its
// owner can enter, and on no port.
//
// PostgreSQL refuses to run as root, so root runs it under the account `postgres`. That account
// often cannot reach the state folder (think of /root), and a socket's path may have only 107
// bytes. Both are solved by handing the server its folder as an open descriptor, which it knows by
// a short path in /proc.
#pragma once

#include "harness/support/process.h"

namespace nightjar {

class PrivateServer {
public:
  explicit PrivateServer(const Path& stateFolder) : folder_(stateFolder / "postgres") {}

  const Path& folder() const { return folder_; }
  std::string connectionString() const;
  bool isRunning() const;
  /// Creates it if need be, and returns when it takes connections.
  void start() const;
  /// Returns false if it was not running.
  bool stop() const;

private:
  Command command(const std::string& tool, const Strings& arguments) const;
  void create() const;
  /// Starts the log anew if it is large, and keeps the end of the old one beside it.
  void trimLog() const;
  bool waitUntilReady() const;

  Path folder_;
};

/// One of PostgreSQL's programs, which Debian keeps off $PATH. The newest, unless `major` says.
Path postgresTool(const std::string& name, const std::string& major = "");

} // namespace nightjar
