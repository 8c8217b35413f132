// Reads from a web server that speaks LNT's REST API. It only ever sends GET, and only to the
// address that the user gave: a redirection is reported, not followed.
#pragma once

#include <memory>
#include <optional>
#include <string>

namespace httplib {
class Client;
} // namespace httplib

namespace nightjar {

class LntClient {
public:
  /// `url` is any address within the instance: its front page, a page of a suite, the address that
  /// bots submit to, or one of the REST API. It may hold a name and password for a proxy in front.
  explicit LntClient(const std::string& url);
  ~LntClient();
  LntClient(const LntClient&) = delete;
  LntClient& operator=(const LntClient&) = delete;

  /// What the address names. The suite may be empty.
  const std::string& database() const { return database_; }
  const std::string& suite() const { return suite_; }

  /// Of a path below the instance's root, without the password.
  std::string address(const std::string& path) const { return server_ + root_ + path; }
  /// Nothing if there is no such page. A server that fails is asked three times, and then it is a
  /// Fault; one that refuses is an InputError.
  std::optional<std::string> get(const std::string& path);

private:
  std::string server_;
  std::string root_;
  std::string database_ = "default";
  std::string suite_;
  std::unique_ptr<httplib::Client> client_;
};

} // namespace nightjar
