// Hosts and ports, as they stand in --listen, in URLs, and in the Host and Origin headers.
#pragma once

#include "harness/support/text.h"

namespace nightjar::server {

struct Address {
  /// In lower case; an IPv6 address without its brackets.
  std::string host;
  std::optional<int> port;

  /// "host", "host:port" or "[::1]:port".
  static std::optional<Address> parse(std::string_view text);
  std::string text() const;

  /// Whether the host is an IP address, and not a name.
  bool isNumeric() const;
  /// Whether the host is `localhost` or an address that only this machine can reach.
  bool isLoopback() const;
};

struct Url {
  /// "http" or "https".
  std::string scheme;
  /// Always with a port.
  Address address;
  /// As it was given, without a closing slash.
  std::string text;

  static std::optional<Url> parse(std::string_view text);
};

} // namespace nightjar::server
