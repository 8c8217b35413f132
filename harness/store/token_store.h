// The tokens that allow writing through the server. Only their hashes ever reach the database.
#pragma once

#include "harness/store/connection.h"

namespace nightjar {

struct TokenEntry {
  std::string name;
  /// ISO 8601, in UTC.
  std::string created;
};

class TokenStore {
public:
  explicit TokenStore(Connection& database) : database_(database) {}

  /// A name or a token that is there already is an InputError.
  void add(const std::string& name, const std::string& hash);
  /// An unknown name is an InputError.
  void remove(const std::string& name);
  bool has(const std::string& hash) { return nameOf(hash).has_value(); }
  std::optional<std::string> nameOf(const std::string& hash);
  /// By name.
  std::vector<TokenEntry> all();

private:
  Connection& database_;
};

} // namespace nightjar
