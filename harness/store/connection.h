// A thin cover over libpq. Values travel only as parameters, never inside the text of a statement.
#pragma once

#include "harness/support/text.h"

#include <concepts>
#include <cstdint>
#include <map>
#include <memory>

struct pg_conn;
struct pg_result;

namespace nightjar {

/// Bytes for a bytea column.
struct Bytes {
  std::string_view data;
};

class Parameter {
public:
  Parameter(const char* text) : text_(toUtf8(text)) {}
  Parameter(std::string_view text) : text_(toUtf8(text)) {}
  Parameter(const std::string& text) : text_(toUtf8(text)) {}
  Parameter(Bytes bytes) : text_(bytes.data), binary_(true) {}
  Parameter(bool value) : text_(value ? "t" : "f") {}
  Parameter(std::integral auto value) : text_(std::to_string(value)) {}
  Parameter(double value);
  Parameter(const std::optional<double>& value);
  /// An array; the statement casts it to the type it needs.
  Parameter(const Strings& values);
  Parameter(const std::vector<double>& values);
  Parameter(const std::vector<std::int64_t>& values);
  /// For a bytea[].
  Parameter(const std::vector<Bytes>& values);

private:
  friend class Connection;
  /// Nothing for NULL.
  std::optional<std::string> text_;
  bool binary_ = false;
};

class Row {
public:
  Row(std::shared_ptr<pg_result> result, int index) : result_(std::move(result)), index_(index) {}

  /// Empty for NULL.
  std::string text(const char* column) const;
  std::int64_t integer(const char* column) const { return std::stoll(text(column)); }
  std::optional<double> number(const char* column) const { return parseNumber(text(column)); }
  bool boolean(const char* column) const { return text(column) == "t"; }
  std::string bytes(const char* column) const;
  /// A one-dimensional array.
  Strings texts(const char* column) const;
  bool isNull(const char* column) const;

  // For the rows of queryBinary, by the column's number.

  /// A text or bytea. It lives as long as any row of the result.
  std::string_view raw(int column) const;
  /// An integer of any size; 0 for NULL.
  std::int64_t rawInteger(int column) const;

private:
  std::shared_ptr<pg_result> result_;
  int index_;
};

using Rows = std::vector<Row>;

class Connection {
public:
  explicit Connection(const std::string& connectionString);

  Rows query(const char* statement, const std::vector<Parameter>& parameters = {});
  /// For what must be fast: the statement is prepared once, and the values come in binary form.
  Rows queryBinary(const char* statement, const std::vector<Parameter>& parameters = {});
  /// Several statements, without parameters.
  void runScript(const char* statements);
  /// The settings with which it connected, password included.
  std::map<std::string, std::string> settings() const;
  /// False once the server has closed the connection. Costs no round trip.
  bool isAlive();

  /// Whether a server answers there, even if only to say that it is starting.
  static bool answers(const std::string& connectionString, bool& ready);

private:
  friend class Transaction;
  Rows check(pg_result* result);
  Rows execute(const char* statement, const std::vector<Parameter>& parameters, bool binary);

  std::unique_ptr<pg_conn, void (*)(pg_conn*)> connection_;
  bool inTransaction_ = false;
  /// The names of the prepared statements, by their text.
  std::map<std::string, std::string, std::less<>> prepared_;
};

/// Rolls back unless committed. One inside another is part of the outer one.
class Transaction {
public:
  /// A Snapshot only reads, and sees the database as it was at its first statement.
  enum Kind { Writing, Snapshot };

  explicit Transaction(Connection& connection, Kind kind = Writing);
  ~Transaction();
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;

  void commit();

private:
  Connection& connection_;
  bool open_;
};

} // namespace nightjar
