#include "cli/commands.h"
#include "harness/formats/json_report.h"
#include "harness/store/database.h"
#include "harness/store/private_server.h"
#include "harness/support/error.h"
#include "harness/support/places.h"

namespace nightjar::cli {
namespace {

std::string file;
bool replace = false;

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
  dumpDatabase(database, file);
  return say(options, "Wrote " + file + ".", {{"file", absolutePath(file)}});
}

int dbRestore(const Options& options) {
  const FileLock lock = lockStateFolder();
  Connection database = openDatabase();
  restoreDatabase(database, file, replace);
  return say(options, "Restored " + file + ".", {{"file", absolutePath(file)}});
}

void declare(const Command& root) {
  const Command db =
      root.addGroup("db", "Start, stop, migrate, dump or restore the database",
                    "nightjar db stop\npsql \"$(nightjar db url)\"\nnightjar db dump nights.dump");
  db.add("start", "Start the private server", dbStart, "nightjar db start");
  db.add("stop", "Stop the private server", dbStop, "nightjar db stop");
  db.add("status", "Say whether the database is running", dbStatus, "nightjar db status");
  db.add("url", "Print the connection string", dbUrl, "psql \"$(nightjar db url)\"");
  db.add("migrate", "Bring the schema up to date", dbMigrate, "nightjar db migrate");
  db.add("dump", "Write everything to a file", dbDump, "nightjar db dump nights.dump")
      .option("FILE", file, "TEXT", "The file to write")
      .required();
  const Command restore =
      db.add("restore", "Read a dump", dbRestore, "nightjar db restore nights.dump");
  restore.option("FILE", file, "TEXT", "What `db dump` wrote").required();
  restore.flag("--replace", replace, "Discard the runs that the database holds");
}

const Declaration declaration(220, declare);

} // namespace
} // namespace nightjar::cli
