#include "cli/commands.h"
#include "dashboards/server/server.h"
#include "harness/formats/json_report.h"
#include "harness/store/orders.h"

namespace nightjar::cli {
namespace {

server::Settings settings;

int serve(const Options& options) {
  append(settings.repositories, localRepositoriesIn(options.config));
  server::serve(settings, [&](const std::string& url) {
    print(options.json ? objectJson({{"url", url}}) : "Listening on " + url + "\n");
  });
  return exitDone;
}

void declare(const Command& root) {
  const Command command =
      root.add("serve", "Show the dashboard, answer the JSON API, and take LNT's reports", serve,
               "nightjar serve\nnightjar serve --listen 0.0.0.0:8000 --repo ../llvm-project");
  command.option("--listen", settings.listen, "HOST:PORT",
                 "Default: 127.0.0.1:8000. Beyond loopback, writes need a token");
  command.option("--url", settings.urls, "URL",
                 "How others reach the server, if by another name or a proxy; writes need a token");
  command.option("--repo", settings.repositories, "REPO",
                 "A git repository by whose history commit hashes sort; it is remembered");
}

const Declaration declaration(180, declare);

} // namespace
} // namespace nightjar::cli
