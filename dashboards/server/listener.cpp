#include "dashboards/server/listener.h"

#include "dashboards/server/client_socket.h"
#include "dashboards/server/delivery.h"
#include "harness/support/error.h"
#include "harness/support/interrupt.h"
#include "harness/support/log.h"

#include <algorithm>
#include <array>

#include <malloc.h>
#include <netinet/tcp.h>
#include <poll.h>

namespace nightjar::server {
namespace {

constexpr std::size_t threadCount = 32;
constexpr std::size_t mostParts = 100;
/// Where Accept-Encoding is kept from the library.
constexpr const char* hiddenEncodings = "Nightjar-Accept-Encoding";

/// Without this, each thread would keep a heap as large as the largest request that it has served.
void shareHeaps() {
  mallopt(M_ARENA_MAX, 1);
  mallopt(M_MMAP_THRESHOLD, 8 << 20);
  mallopt(M_TRIM_THRESHOLD, 32 << 20);
}

Request headOf(const httplib::Request& given) {
  Request request{.method = given.method};
  request.setTarget(given.target);
  for (const auto& [name, value] : given.headers) {
    std::string lower = name == hiddenEncodings ? "Accept-Encoding" : name;
    std::ranges::transform(lower, lower.begin(), [](unsigned char c) { return std::tolower(c); });
    if (const auto [entry, added] = request.headers.emplace(lower, value); !added)
      entry->second += ", " + value;
  }
  return request;
}

void readBody(const httplib::Request& given, const httplib::ContentReader& reader,
              Request& request) {
  if (!given.has_header("Content-Length") && !given.has_header("Transfer-Encoding"))
    return;
  // Counted after decompression.
  std::size_t size = 0;
  std::string* target = &request.body;
  const auto receive = [&](const char* bytes, std::size_t count) {
    size += count;
    target->append(bytes, count);
    return size <= largestBody;
  };
  std::size_t parts = 0;
  const auto beginPart = [&](const httplib::MultipartFormData& part) {
    target = &request.fields.emplace(part.name, "")->second;
    return ++parts <= mostParts;
  };
  if (given.get_header_value<std::uint64_t>("Content-Length") > largestBody)
    size = largestBody + 1;
  else if (given.is_multipart_form_data() ? reader(beginPart, receive) : reader(receive))
    return;
  if (size > largestBody)
    throw Refusal(413, "the request is larger than {} MB", largestBody >> 20);
  throw Refusal(400, "the body of the request is incomplete or malformed");
}

Response respond(const Listener::Handler& handler, const httplib::Request& given,
                 const httplib::ContentReader* reader, Request& request) {
  // The query is never logged: it may hold a token.
  const std::string what = given.method + " " + printable(given.path.substr(0, 200));
  try {
    request = headOf(given);
    return handler(request, [&] {
      if (reader != nullptr)
        readBody(given, *reader, request);
    });
  } catch (const Refusal& refusal) {
    if (reader != nullptr)
      log::note("refused {}: {}", what, printable(refusal.what()));
    return errorResponse(refusal.status(), refusal.what());
  } catch (const InputError& error) {
    log::note("refused {}: {}", what, printable(error.what()));
    return errorResponse(400, error.what());
  } catch (const Interrupted&) {
    return errorResponse(503, "the server is stopping; nothing was stored");
  } catch (const std::exception& error) {
    log::error(what + ": " + error.what());
    return errorResponse(500, "the server failed; its log says why");
  }
}

void send(Response response, httplib::Response& out) {
  out.status = response.status;
  out.body = std::move(response.body);
  out.set_header("Content-Type", response.type);
  for (const auto& [name, value] : response.headers)
    out.set_header(name, value);
}

} // namespace

class Listener::Server : public httplib::Server {
public:
  int socket() const { return svr_sock_; }

  void route(const Listener::Handler& handler, const Listener::Observer& observer) {
    const auto answer = [&](const httplib::Request& given, httplib::Response& out,
                            const httplib::ContentReader* reader) {
      const Stopwatch watch;
      Request request;
      Response response = respond(handler, given, reader, request);
      prepareDelivery(request, response);
      observer(request, response.status, watch.seconds());
      send(std::move(response), out);
    };
    const auto withBody = [answer](const httplib::Request& given, httplib::Response& out,
                                   const httplib::ContentReader& reader) {
      answer(given, out, &reader);
    };
    const std::string any = R"([\s\S]*)";
    Post(any, withBody).Put(any, withBody).Delete(any, withBody);
    set_pre_routing_handler([answer](const httplib::Request& given, httplib::Response& out) {
      if (contains(Strings{"POST", "PUT", "DELETE"}, given.method))
        return HandlerResponse::Unhandled;
      answer(given, out, nullptr);
      return HandlerResponse::Handled;
    });
  }

  void serve(int descriptor) {
    ClientSocket client(descriptor);
    bool closed = false;
    process_request(client, true, closed, [&](httplib::Request& request) {
      // Chunks and parts take bytes of their own.
      client.expectBody(2 * largestBody);
      request.ranges.clear();
      // The library would choose Brotli at its slowest: seconds for one comparison.
      request.set_header(hiddenEncodings, request.get_header_value("Accept-Encoding"));
      request.headers.erase("Accept-Encoding");
    });
    client.finish();
  }
};

Listener::Listener(Address address)
    : address_(std::move(address)), server_(std::make_unique<Server>()) {
  // The library's default, SO_REUSEPORT, would let two servers share a port unnoticed.
  server_->set_socket_options([](int socket) {
    const int yes = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  });
  server_->set_tcp_nodelay(true);
  errno = 0;
  const int wanted = address_.port.value_or(0);
  const int port = wanted == 0 ? server_->bind_to_any_port(address_.host)
                   : server_->bind_to_port(address_.host, wanted) ? wanted
                                                                  : -1;
  if (port < 0)
    throw InputError("cannot listen on {}: {}; choose another address with --listen",
                     address_.text(),
                     address_.isNumeric() || address_.isLoopback() || errno == EADDRINUSE
                         ? lastError()
                         : "no address of this machine has that name");
  address_.port = port;
  // The library's queue holds five clients.
  listen(server_->socket(), SOMAXCONN);
  fcntl(server_->socket(), F_SETFL, O_NONBLOCK);
}

Listener::~Listener() {
  close(server_->socket());
}

void Listener::run(const Handler& handler, const Observer& observer) {
  shareHeaps();
  server_->route(handler, observer);
  httplib::ThreadPool threads(threadCount);
  std::array<pollfd, 2> watched = {
      {{server_->socket(), POLLIN, 0}, {interruptDescriptor(), POLLIN, 0}}};
  while (interruptSignal() == 0) {
    poll(watched.data(), watched.size(), -1);
    if (const int client = accept4(server_->socket(), nullptr, nullptr, SOCK_CLOEXEC); client >= 0)
      threads.enqueue([this, client] { server_->serve(client); });
    else if (errno == EMFILE || errno == ENFILE)
      poll(nullptr, 0, 100);
  }
  shutdown(server_->socket(), SHUT_RDWR);
  threads.shutdown();
}

} // namespace nightjar::server
