// Who may ask the server for what.
//
// Loopback keeps other machines out, but not the pages in the user's browser. Such a page can send
// a form to us, which its Origin header gives away, or have its own name resolve to our address,
// which the Host header gives away. Where others can reach the server, writing takes a token too.
#pragma once

#include "dashboards/server/address.h"
#include "dashboards/server/http.h"

namespace nightjar::server {

class Access {
public:
  /// `urls` are those under which others reach the server. `ownNames` are this machine's.
  Access(const Address& listen, std::vector<Url> urls, const Strings& ownNames);

  /// Refuses a request with a Host or an Origin that is not ours.
  void checkHeaders(const Request& request) const;
  bool writesNeedToken() const { return !onLoopback_ || !urls_.empty(); }
  /// How the URLs in the reply to a checked request start.
  std::string baseUrl(const Request& request) const;
  /// Takes the path of one of our URLs off the request's, for a proxy that leaves it on. Returns
  /// whether there was one.
  bool stripPrefix(Request& request) const;

private:
  bool isOurHost(const Address& host) const;
  bool isOurOrigin(const Url& origin, const std::optional<Address>& host) const;

  Address listen_;
  bool onLoopback_;
  std::vector<Url> urls_;
  Strings names_;
};

/// From the header AuthToken, or from the URL; empty if there is none.
std::string tokenOf(const Request& request);

/// This machine's name, short and in full.
Strings ownHostNames();

} // namespace nightjar::server
