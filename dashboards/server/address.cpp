#include "dashboards/server/address.h"

#include "dashboards/server/http.h"

#include <algorithm>
#include <cctype>

#include <arpa/inet.h>

namespace nightjar::server {
namespace {

/// An IPv4 address is mapped into IPv6.
std::optional<in6_addr> parseIp(const std::string& host) {
  in6_addr address{};
  if (inet_pton(AF_INET6, host.c_str(), &address) == 1 ||
      inet_pton(AF_INET6, ("::ffff:" + host).c_str(), &address) == 1)
    return contains(host, ":") || contains(host, ".") ? std::optional(address) : std::nullopt;
  return std::nullopt;
}

} // namespace

std::optional<Address> Address::parse(std::string_view text) {
  Address address;
  if (const std::size_t colon = text.rfind(':'); colon != text.npos && !text.ends_with(']')) {
    const std::optional<std::int64_t> port = parseId(text.substr(colon + 1));
    if (!port || *port > 0xFFFF)
      return std::nullopt;
    address.port = static_cast<int>(*port);
    text = text.substr(0, colon);
  }
  const bool bracketed = text.starts_with('[') && text.ends_with(']');
  for (const char c : bracketed ? text.substr(1, text.size() - 2) : text)
    address.host += static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  const auto isPlain = [&](unsigned char c) {
    return std::isalnum(c) != 0 || c == '.' || c == '-' || c == '_' || (bracketed && c == ':');
  };
  if (address.host.empty() || !std::ranges::all_of(address.host, isPlain) ||
      (bracketed && !address.isNumeric()))
    return std::nullopt;
  return address;
}

std::string Address::text() const {
  return (contains(host, ":") ? "[" + host + "]" : host) +
         (port ? ":" + std::to_string(*port) : "");
}

bool Address::isNumeric() const {
  return parseIp(host).has_value();
}

bool Address::isLoopback() const {
  const std::optional<in6_addr> ip = parseIp(host);
  if (!ip)
    return host == "localhost";
  return IN6_IS_ADDR_LOOPBACK(&*ip) || (IN6_IS_ADDR_V4MAPPED(&*ip) && ip->s6_addr[12] == 127);
}

std::optional<Url> Url::parse(std::string_view text) {
  const std::size_t mark = text.find("://");
  const std::string_view scheme = text.substr(0, mark);
  if (mark == text.npos || (scheme != "http" && scheme != "https") ||
      std::ranges::any_of(text, [](char c) { return c <= ' ' || c == '?' || c == '#'; }))
    return std::nullopt;
  const std::string_view rest = text.substr(mark + 3);
  std::optional<Address> address = Address::parse(rest.substr(0, rest.find('/')));
  if (!address)
    return std::nullopt;
  address->port = address->port.value_or(scheme == "https" ? 443 : 80);
  return Url{std::string(scheme), *address,
             std::string(text.substr(0, text.find_last_not_of('/') + 1))};
}

} // namespace nightjar::server
