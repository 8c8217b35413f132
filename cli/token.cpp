#include "cli/commands.h"
#include "dashboards/server/json_writer.h"
#include "dashboards/server/tokens.h"
#include "harness/formats/json_report.h"
#include "harness/input/text_file.h"
#include "harness/store/database.h"
#include "harness/store/token_store.h"
#include "harness/support/log.h"

namespace nightjar::cli {
namespace {

std::string name;
std::string file;

int add(const Options& options) {
  const std::string token = file.empty() ? server::newToken() : trim(readInputFile(file));
  Connection database = openDatabase();
  server::addToken(database, name, token);
  if (!file.empty()) {
    print(options.json ? objectJson({{"name", name}}) : "Added " + printable(name) + ".\n");
    return exitDone;
  }
  log::note("keep this token: only its hash is stored");
  print(options.json ? objectJson({{"name", name}, {"token", token}}) : token + "\n");
  return exitDone;
}

int list(const Options& options) {
  Connection database = openDatabase();
  const std::vector<TokenEntry> entries = TokenStore(database).all();
  std::string text = entries.empty() ? "There are no tokens.\n" : "";
  server::JsonWriter json;
  json.object([&] {
    json.key("tokens").list(entries, [&](const TokenEntry& entry) {
      json.object([&] { json.member("name", entry.name).member("created", entry.created); });
      text += entry.created + "  " + printable(entry.name) + "\n";
    });
  });
  print(options.json ? json.take() : text);
  return exitDone;
}

int revoke(const Options& options) {
  Connection database = openDatabase();
  TokenStore(database).remove(name);
  print(options.json ? objectJson({{"name", name}}) : "Revoked " + printable(name) + ".\n");
  return exitDone;
}

void declare(const Command& root) {
  const Command token = root.addGroup("token", "Add, list or revoke the server's tokens",
                                      "nightjar token add arm-bot\nnightjar token revoke arm-bot");
  const Command adding =
      token.add("add", "Make a token and print it", add,
                "nightjar token add arm-bot\nnightjar token add old-admin --from token.txt");
  adding.option("NAME", name, "TEXT", "Who will use it").required();
  adding.option("--from", file, "FILE", "Adopt the token in this file (-: standard input)");
  token.add("list", "List the names of the tokens", list, "nightjar token list");
  token.add("revoke", "Make a token invalid, at once", revoke, "nightjar token revoke arm-bot")
      .option("NAME", name, "TEXT", "As `token list` shows it")
      .required();
}

const Declaration declaration(215, declare);

} // namespace
} // namespace nightjar::cli
