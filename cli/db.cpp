#include "cli/commands.h"
#include "harness/formats/json_report.h"
#include "harness/store/database.h"
#include "harness/store/private_server.h"
#include "harness/support/error.h"

namespace nightjar::cli {
namespace {

int say(const Options& options, const std::string& message,
        std::map<std::string, std::string> texts, const std::map<std::string, bool>& flags = {}) {
  texts["message"] = message;
  print(options.json ? objectJson(texts, flags) : printable(message) + "\n");
  return exitDone;
}

/// Without the password.
std::string addressOf(const Connection& database) {
  const std::map<std::string, std::string> settings = database.settings();
  Strings parts;
  for (const char* key : {"host", "port", "user", "dbname"})
    if (settings.contains(key))
      parts.push_back(fmt::format("{}={}", key, shellQuote(settings.at(key))));
  return join(parts, " ");
}

} // namespace

int dbStart(const Options& options) {
  const std::string address = addressOf(openDatabase());
  return say(options, "The database is running: " + address, {{"url", address}},
             {{"running", true}});
}

int dbStop(const Options& options) {
  const bool stopped = PrivateServer(stateFolder()).stop();
  return say(options,
             stopped ? "Stopped the private database." : "The private database is not running.", {},
             {{"running", false}});
}

int dbStatus(const Options& options) {
  if (chosenDatabase() || PrivateServer(stateFolder()).isRunning())
    return dbStart(options);
  return say(options, "The private database is not running; it starts when it is needed.", {},
             {{"running", false}});
}

int dbUrl(const Options& options) {
  const std::string address = addressOf(openDatabase());
  return say(options, address, {{"url", address}});
}

int dbMigrate(const Options& options) {
  Connection database = openDatabase();
  return say(options, fmt::format("The schema is at version {}.", schemaVersion(database)), {});
}

int dbDump(const Options& options) {
  Connection database = openDatabase();
  dumpDatabase(database, options.file);
  return say(options, "Wrote " + options.file + ".", {{"file", absolutePath(options.file)}});
}

int dbRestore(const Options& options) {
  const FileLock lock = lockStateFolder();
  Connection database = openDatabase();
  restoreDatabase(database, options.file, options.force);
  return say(options, "Restored " + options.file + ".", {{"file", absolutePath(options.file)}});
}

} // namespace nightjar::cli
