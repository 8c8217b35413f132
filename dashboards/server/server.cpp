#include "dashboards/server/server.h"

#include "dashboards/server/access.h"
#include "dashboards/server/delivery.h"
#include "dashboards/server/listener.h"
#include "dashboards/server/monitor.h"
#include "dashboards/server/routes.h"
#include "dashboards/server/tokens.h"
#include "dashboards/views/keeper.h"
#include "harness/detect/ingest.h"
#include "harness/input/place.h"
#include "harness/store/connection_pool.h"
#include "harness/store/database.h"
#include "harness/store/orders.h"
#include "harness/store/token_store.h"
#include "harness/support/log.h"

namespace nightjar::server {
namespace {

Response getIndex(Call& call) {
  return {.body =
              fmt::format("Nightjar\n\n"
                          "The dashboard:      {0}/ in a browser\n"
                          "Machines and jobs:  {0}/api/v1/sources\n"
                          "All of that API:    {0}/api/v1/openapi.yaml\n"
                          "LNT's REST API:     {0}/api/db_default/v4/nts/machines\n"
                          "To submit a report: lnt submit {0}/db_default/v4/nts/submitRun FILE\n",
                          call.baseUrl),
          .type = "text/plain; charset=utf-8"};
}

class Application {
public:
  explicit Application(Access access) : access_(std::move(access)) {
    routes_.push_back({"GET", "/", getIndex});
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
    keeper_.emplace(cache_);
  }

  Response answer(Request& request, const std::function<void()>& readBody) {
    const std::string lastPiece = request.path.empty() ? "" : request.path.back();
    const bool wasPrefixed = access_.stripPrefix(request);
    // A supervisor may call us by any name, and learns nothing else.
    if (isGet(request, "healthz"))
      return health();
    access_.checkHeaders(request);
    if (wasPrefixed && request.path.empty() && !request.endsInSlash && !request.writes())
      return redirect(percentEncode(lastPiece) + "/" + request.query);
    if (std::optional<Response> asset = assetResponse(request)) {
      request.route = "pages";
      return std::move(*asset);
    }
    try {
      Response response = dispatch(request, readBody);
      keeper_->wake();
      return response;
    } catch (const Refusal& refusal) {
      if (refusal.status() != 404 || !request.wantsHtml())
        throw;
      return {404,
              fmt::format("Nightjar: {}.\nThe dashboard is at {}/\n", refusal.what(),
                          access_.baseUrl(request)),
              "text/plain; charset=utf-8"};
    }
  }

  void observe(const Request& request, int status, double seconds) {
    monitor_.count(request.route.empty() ? "none" : request.route, status, seconds);
  }

private:
  static bool isGet(Request& request, const std::string& name) {
    if (request.writes() || request.path != Strings{name})
      return false;
    request.route = "/" + name;
    return true;
  }

  Response health() {
    Response response{
        .body = "ok\n", .type = "text/plain", .headers = {{"Cache-Control", "no-store"}}};
    try {
      schemaVersion(*checkers_.take());
    } catch (const std::runtime_error& error) {
      log::error(error.what());
      response.status = 503;
      response.body = "the database does not answer\n";
    }
    return response;
  }

  Response dispatch(Request& request, const std::function<void()>& readBody) {
    const bool needsToken = access_.writesNeedToken();
    const std::string tokenName =
        request.writes() && needsToken ? checkToken(tokenOf(request)) : "";
    Captures captures;
    const Route* route =
        isGet(request, "metrics") ? nullptr : &findRoute(routes_, request, captures);
    if (route != nullptr)
      request.route = route->pattern;
    // Before a connection is taken: the client may be slow.
    readBody();
    const ConnectionPool::Lease database = (request.writes() ? writers_ : readers_).take();
    Call call{request, std::move(captures), *database, access_.baseUrl(request),
              cache_,  needsToken,          tokenName};
    if (route == nullptr)
      return monitor_.report(call, keeper_->rounds());
    if (!request.writes())
      return callRoute(*route, call);
    Transaction transaction(*database);
    Response response = route->handler(call);
    transaction.commit();
    return response;
  }

  /// Returns its name.
  std::string checkToken(const std::string& token) {
    if (token.empty())
      throw Refusal(401, "writing needs a token, in the header AuthToken or as ?token= in the URL; "
                         "`nightjar token add NAME` makes one");
    if (std::optional<std::string> name = nameOfToken(*readers_.take(), token))
      return std::move(*name);
    throw Refusal(401, "the token is unknown or has been revoked");
  }

  Access access_;
  Routes routes_;
  // Apart, so that writers who wait for their turn never keep a reader waiting. One writer parses
  // while the other stores.
  ConnectionPool readers_{4};
  ConnectionPool writers_{2};
  ConnectionPool checkers_{1};
  views::HistoryCache cache_;
  Monitor monitor_;
  std::optional<views::Keeper> keeper_;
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
  listener.run(std::bind_front(&Application::answer, &application),
               std::bind_front(&Application::observe, &application));
}

} // namespace nightjar::server
