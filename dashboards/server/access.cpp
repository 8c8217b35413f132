#include "dashboards/server/access.h"

#include "harness/input/place.h"

#include <algorithm>
#include <span>

#include <netdb.h>
#include <sys/utsname.h>

namespace nightjar::server {

Access::Access(const Address& listen, std::vector<Url> urls, const Strings& ownNames)
    : listen_(listen), onLoopback_(listen.isLoopback()), urls_(std::move(urls)),
      names_{listen.host} {
  for (const Url& url : urls_)
    names_.push_back(url.address.host);
  for (const std::string& name : ownNames)
    if (const std::optional<Address> own = Address::parse(name); own && !onLoopback_)
      names_.push_back(own->host);
}

// The port is not compared: a tunnel or a container changes it. An IP address cannot be rebound.
bool Access::isOurHost(const Address& host) const {
  return host.isLoopback() || contains(names_, host.host) || (host.isNumeric() && !onLoopback_);
}

bool Access::isOurOrigin(const Url& origin, const std::optional<Address>& host) const {
  if (host && origin.scheme == "http" && origin.address.host == host->host &&
      origin.address.port == host->port.value_or(80))
    return true;
  return std::ranges::any_of(urls_, [&](const Url& url) {
    return url.scheme == origin.scheme && url.address.text() == origin.address.text();
  });
}

void Access::checkHeaders(const Request& request) const {
  std::optional<Address> host;
  // Only HTTP/1.0 leaves it out, and no browser speaks that.
  if (const std::optional<std::string> given = request.header("host")) {
    host = Address::parse(*given);
    if (!host || !isOurHost(*host))
      throw Refusal(403, "this server does not answer to the host {}; name its URL with --url",
                    cite(*given));
  }
  if (const std::optional<std::string> given = request.header("origin")) {
    const std::optional<Url> origin = Url::parse(*given);
    if (!origin || !isOurOrigin(*origin, host))
      throw Refusal(403, "this server takes no requests from pages of {}", cite(*given));
  }
}

std::string Access::baseUrl(const Request& request) const {
  const Address host = Address::parse(request.header("host").value_or("")).value_or(listen_);
  for (const Url& url : urls_)
    if (url.address.host == host.host)
      return url.text;
  // A proxy may name the address at which it reached us, which is of no use to its client.
  return host.isLoopback() && !urls_.empty() ? urls_[0].text : "http://" + host.text();
}

bool Access::stripPrefix(Request& request) const {
  std::size_t longest = 0;
  for (const Url& url : urls_) {
    // Its scheme and host become the first two pieces.
    Request own;
    own.setTarget(url.text);
    const auto prefix = std::span(own.path).subspan(2);
    if (std::ranges::mismatch(prefix, request.path).in1 == prefix.end())
      longest = std::max(longest, prefix.size());
  }
  request.path.erase(request.path.begin(),
                     request.path.begin() + static_cast<std::ptrdiff_t>(longest));
  return longest > 0;
}

std::string tokenOf(const Request& request) {
  return request.header("authtoken")
      .value_or(std::string(request.field("token", request.field("AuthToken"))));
}

Strings ownHostNames() {
  utsname system{};
  uname(&system);
  Strings names = {system.nodename};
  const addrinfo hints{.ai_flags = AI_CANONNAME};
  if (addrinfo* found = nullptr; getaddrinfo(system.nodename, nullptr, &hints, &found) == 0) {
    if (found->ai_canonname != nullptr)
      names.emplace_back(found->ai_canonname);
    freeaddrinfo(found);
  }
  return names;
}

} // namespace nightjar::server
