// Typed reading of TOML, for the config and for suite manifests. Every complaint is an InputError
// that starts with file and line. It also keeps toml++ out of all other translation units.
#pragma once

#include "harness/support/files.h"
#include "harness/support/text.h"

#include <map>
#include <memory>
#include <optional>

namespace nightjar {

class TomlTable {
public:
  static TomlTable load(const Path& file);

  /// Refuses any other key, suggesting the nearest.
  void allowOnly(const Strings& keys) const;
  bool has(const std::string& key) const;
  bool isText(const std::string& key) const;

  /// A string that must be there and not be empty.
  std::string text(const std::string& key) const;
  std::string text(const std::string& key, const std::string& fallback) const;
  /// A list of strings; empty if the key is absent.
  Strings texts(const std::string& key) const;
  /// A list of compiler flags, one to a string.
  Strings flags(const std::string& key) const;
  std::map<std::string, std::string> textMap(const std::string& key) const;
  bool boolean(const std::string& key, bool fallback) const;
  double number(const std::string& key, double fallback, double least, double most) const;
  int integer(const std::string& key, int fallback, int least, int most) const;
  /// A number of bytes, or a string such as "512 MB" or "2GiB".
  std::uint64_t bytes(const std::string& key, std::uint64_t fallback) const;

  /// [key], or an empty table.
  TomlTable table(const std::string& key) const;
  /// [[key]], in order.
  std::vector<TomlTable> tables(const std::string& key) const;
  /// Each [key.NAME].
  std::vector<std::pair<std::string, TomlTable>> namedTables(const std::string& key) const;

  /// "file:line" of the key, or of this table if the key is absent.
  std::string where(const std::string& key = "") const;
  [[noreturn]] void fail(const std::string& key, const std::string& cause) const;

private:
  struct Node;
  explicit TomlTable(std::shared_ptr<const Node> node) : node_(std::move(node)) {}

  std::shared_ptr<const Node> node_;
};

} // namespace nightjar
