// The socket and the threads of the server. A connection carries one request, so no thread waits
// for an idle client, and the unread body of a refused request is never taken for another.
#pragma once

#include "dashboards/server/address.h"
#include "dashboards/server/http.h"

#include <functional>
#include <memory>

namespace nightjar::server {

constexpr std::size_t largestBody = std::size_t{64} << 20;

class Listener {
public:
  /// `readBody` completes the request. It is not called for one that is refused by its head.
  using Handler = std::function<Response(Request& request, const std::function<void()>& readBody)>;

  /// Sees every response, errors too, before it is sent.
  using Observer = std::function<void(const Request& request, int status, double seconds)>;

  /// An address that cannot be bound is an InputError.
  explicit Listener(Address address);
  ~Listener();

  /// With the port that was chosen for port 0.
  const Address& address() const { return address_; }
  /// Serves until the process is interrupted, and then finishes the requests that have begun. An
  /// exception of the handler becomes an error response.
  void run(const Handler& handler, const Observer& observer);

private:
  class Server;

  Address address_;
  std::unique_ptr<Server> server_;
};

} // namespace nightjar::server
