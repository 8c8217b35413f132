// Where in a user's file something stands, and how much of a file we are willing to read.
#pragma once

#include "harness/support/error.h"

#include <cstdint>
#include <string>
#include <string_view>

namespace nightjar {

/// docs/formats.md states each of these.
namespace limit {
constexpr std::size_t fileBytes = std::size_t{256} << 20;
constexpr std::size_t nesting = 64;
/// Keys and values of one JSON, plist or YAML file; values of one file, gaps included.
constexpr std::size_t values = 20'000'000;
constexpr std::size_t runs = 100'000;
constexpr std::size_t columns = 1000;
constexpr std::size_t metrics = 1000;
/// In characters: tests, machines, metrics, orders and hashes.
constexpr std::size_t name = 256;
} // namespace limit

struct Place {
  std::string_view origin;
  /// From 1; 0 if the file has no lines, or the whole of it is meant.
  std::size_t line = 0;

  /// "file:12".
  std::string describe() const {
    return line == 0 ? std::string(origin) : fmt::format("{}:{}", origin, line);
  }

  template <typename... Args>
  [[noreturn]] void refuse(fmt::format_string<Args...> cause, Args&&... args) const {
    throw InputError("{}: {}", describe(), fmt::format(cause, std::forward<Args>(args)...));
  }
};

/// A user's text in quotes for a message: printable, on one line, and cut short if it is long.
std::string cite(std::string_view text);

} // namespace nightjar
