#include "dashboards/server/server.h"

#include "dashboards/server/access.h"
#include "dashboards/server/listener.h"
#include "dashboards/server/routes.h"
#include "dashboards/server/tokens.h"
#include "harness/detect/ingest.h"
#include "harness/input/place.h"
#include "harness/store/connection_pool.h"
#include "harness/store/orders.h"
#include "harness/store/token_store.h"
#include "harness/support/log.h"

namespace nightjar::server {
namespace {

class Application {
public:
  explicit Application(Access access) : access_(std::move(access)) {
    addApiRoutes(routes_);
    addLntSubmitRoutes(routes_);
    addLntMachineRoutes(routes_);
    addLntRunRoutes(routes_);
    addLntSuiteRoutes(routes_);
  }

  void prepare(const Strings& repositories) {
    const ConnectionPool::Lease database = writers_.take();
    for (const std::string& origin : repositories) {
      Transaction transaction(*database);
      for (const Id machine : addOrderRepository(*database, origin))
        reviewMachine(*database, machine);
      transaction.commit();
    }
    if (access_.writesNeedToken() && TokenStore(*database).all().empty())
      log::warning("others can reach this server, so every write needs a token, and there is none "
                   "yet; make one with `nightjar token add NAME`");
  }

  Response answer(Request& request, const std::function<void()>& readBody) {
    access_.checkHeaders(request);
    if (request.writes() && access_.writesNeedToken())
      checkToken(tokenOf(request));
    Captures captures;
    const Route& route = findRoute(routes_, request, captures);
    // Before a connection is taken: the client may be slow.
    readBody();
    const ConnectionPool::Lease database = (request.writes() ? writers_ : readers_).take();
    Call call{request, std::move(captures), *database, access_.baseUrl(request)};
    if (!request.writes())
      return route.handler(call);
    Transaction transaction(*database);
    Response response = route.handler(call);
    transaction.commit();
    return response;
  }

private:
  void checkToken(const std::string& token) {
    if (token.empty())
      throw Refusal(401, "writing needs a token, in the header AuthToken or as ?token= in the URL; "
                         "`nightjar token add NAME` makes one");
    if (!isValidToken(*readers_.take(), token))
      throw Refusal(401, "the token is unknown or has been revoked");
  }

  Access access_;
  Routes routes_;
  // Apart, so that writers who wait for their turn never keep a reader waiting. One writer parses
  // while the other stores.
  ConnectionPool readers_{4};
  ConnectionPool writers_{2};
};

Address listenAddress(const std::string& text) {
  const std::optional<Address> address = Address::parse(parseId(text) ? "127.0.0.1:" + text : text);
  if (!address || !address->port)
    throw InputError("--listen takes HOST:PORT, such as 127.0.0.1:8000 or [::]:8000, not {}",
                     cite(text));
  return *address;
}

std::vector<Url> publicUrls(const Strings& texts) {
  std::vector<Url> urls;
  for (const std::string& text : texts) {
    std::optional<Url> url = Url::parse(text);
    if (!url)
      throw InputError("--url takes a URL such as https://perf.example.org, not {}", cite(text));
    urls.push_back(std::move(*url));
  }
  return urls;
}

} // namespace

void serve(const Settings& settings, const std::function<void(const std::string& url)>& ready) {
  const std::vector<Url> urls = publicUrls(settings.urls);
  Listener listener(listenAddress(settings.listen));
  const Address& address = listener.address();
  Application application(Access(address, urls, address.isLoopback() ? Strings() : ownHostNames()));
  application.prepare(settings.repositories);
  ready("http://" + address.text());
  listener.run(std::bind_front(&Application::answer, &application));
}

} // namespace nightjar::server
