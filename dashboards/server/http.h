// Requests and responses as plain data. Only listener.cpp sees the HTTP library, which takes long
// to compile.
#pragma once

#include "harness/support/text.h"

#include <fmt/core.h>

#include <map>
#include <stdexcept>

namespace nightjar::server {

/// Ends a request with this status. An InputError ends it with 400.
class Refusal : public std::runtime_error {
public:
  template <typename... Args>
  Refusal(int status, fmt::format_string<Args...> text, Args&&... args)
      : std::runtime_error(fmt::format(text, std::forward<Args>(args)...)), status_(status) {}

  int status() const { return status_; }

private:
  int status_;
};

/// Those of one name keep their order.
using Fields = std::multimap<std::string, std::string>;

/// Adds the fields of a query or a URL-encoded form.
void parseFields(std::string_view encoded, Fields& fields);
std::string percentEncode(std::string_view text);

struct Request {
  std::string method;
  /// The decoded pieces between the slashes.
  Strings path;
  bool endsInSlash = false;
  /// As it came, with its question mark; or empty.
  std::string query;
  /// The pattern of the route that took it, once one has.
  std::string route;
  /// Of the query, and of a form once it has been read.
  Fields fields;
  /// By their names in lower case. The values of a repeated one are joined by commas.
  std::map<std::string, std::string> headers;
  /// Empty for a multipart form, whose parts are among the fields.
  std::string body;

  /// Sets the path and the fields from the request line's "/path?query".
  void setTarget(std::string_view target);
  /// Takes the body for a URL-encoded form.
  void readForm();

  std::optional<std::string> header(const std::string& name) const;
  /// The first of that name; `otherwise` if there is none or it is empty.
  std::string_view field(const std::string& name, std::string_view otherwise = "") const;
  /// Refuses the request if there is none.
  std::string requiredField(const std::string& name) const;
  /// A whole number from 0 up, if the field is there.
  std::optional<std::size_t> countField(const std::string& name) const;
  Strings allFields(const std::string& name) const;

  bool wantsCsv() const { return field("format") == "csv"; }
  bool wantsHtml() const { return contains(header("accept").value_or(""), "text/html"); }
  bool writes() const { return method != "GET" && method != "HEAD" && method != "OPTIONS"; }
};

struct Response {
  int status = 200;
  std::string body;
  std::string type = "application/json";
  std::map<std::string, std::string> headers;
};

/// With the keys that `lnt submit`, `lnt admin` and our own scripts look for.
Response errorResponse(int status, std::string_view message);

Response redirect(const std::string& location);
/// The header that has a browser save the body. The name must need no quoting.
std::pair<std::string, std::string> attachment(const std::string& fileName);

/// Digits only.
std::optional<std::int64_t> parseId(std::string_view text);

} // namespace nightjar::server
