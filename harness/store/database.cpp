#include "harness/store/database.h"

#include "harness/store/private_server.h"
#include "harness/support/error.h"
#include "harness/support/interrupt.h"
#include "harness/support/log.h"
#include "harness/support/places.h"

#include <cstdlib>

namespace nightjar {
namespace {

/// In the order of their numbers. A released one is never edited.
constexpr const char* migrations[] = {
#include "migrations.inc"
};
constexpr int newestVersion = std::size(migrations);

/// The first halves of our advisory locks' keys.
constexpr int migrationLock = 0x4E4A0001;
constexpr int compilerLock = 0x4E4A0002;

/// The password goes through a file that only we can read, not through arguments or environment.
void runClientTool(Connection& database, const std::string& tool, const Strings& arguments,
                   std::string_view purpose) {
  const ScratchFolder scratch;
  std::string service = "[nightjar]\n";
  for (const auto& [key, value] : database.settings())
    if (key != "service")
      service += fmt::format("{}={}\n", key, value);
  writeFile(scratch.path() / "service", service);
  Command command{.words = {postgresTool(tool), "--no-owner", "--no-privileges", "--no-password",
                            "--dbname=service=nightjar"}};
  append(command.words, arguments);
  command.environment["PGSERVICEFILE"] = scratch.path() / "service";
  runChecked(command, purpose);
}

} // namespace

std::optional<std::string> chosenDatabase() {
  const char* chosen = std::getenv("NIGHTJAR_DB");
  if (chosen != nullptr && *chosen != '\0')
    return chosen;
  // These are meant for some other server, and would redirect or break the private connection.
  for (const char* name : {"PGHOSTADDR", "PGSERVICE", "PGOPTIONS", "PGREQUIREPEER", "PGGSSENCMODE",
                           "PGCHANNELBINDING", "PGTARGETSESSIONATTRS", "PGSSLMODE"})
    unsetenv(name);
  return std::nullopt;
}

Connection openDatabase() {
  std::optional<std::string> address = chosenDatabase();
  if (!address) {
    const PrivateServer server(stateFolder());
    server.start();
    address = server.connectionString();
  }
  Connection database(*address);
  migrate(database);
  return database;
}

int schemaVersion(Connection& database) {
  if (!database.query("SELECT to_regclass('migration') IS NOT NULL AS found")[0].boolean("found"))
    return 0;
  return static_cast<int>(
      database.query("SELECT coalesce(max(version), 0) AS v FROM migration")[0].integer("v"));
}

void migrate(Connection& database) {
  if (schemaVersion(database) == newestVersion)
    return;
  // Taken before the transaction begins, which then sees what the last holder did.
  database.query("SELECT pg_advisory_lock($1, 0)", {migrationLock});
  Transaction transaction(database);
  database.runScript("CREATE TABLE IF NOT EXISTS migration (version integer PRIMARY KEY, "
                     "applied timestamptz NOT NULL DEFAULT now())");
  const int found = schemaVersion(database);
  if (found > newestVersion)
    throw Fault("the database has schema version {}, but this Nightjar knows only up to {}; "
                "upgrade Nightjar",
                found, newestVersion);
  for (int version = found + 1; version <= newestVersion; ++version) {
    database.runScript(migrations[version - 1]);
    database.query("INSERT INTO migration (version) VALUES ($1)", {version});
  }
  transaction.commit();
  database.query("SELECT pg_advisory_unlock($1, 0)", {migrationLock});
}

void lockCompiler(Connection& database, const std::string& compiler) {
  for (int attempt = 0; !database
                             .query("SELECT pg_try_advisory_lock($1, hashtext($2)) AS got",
                                    {compilerLock, compiler})[0]
                             .boolean("got");
       ++attempt) {
    if (attempt == 10)
      log::note("waiting for another nightjar that watches {} in this database", compiler);
    sleepFor(0.2);
  }
}

void dumpDatabase(Connection& database, const Path& file) {
  const Path whole = absolutePath(file);
  if (!isFolder(whole.parent_path()) || isFolder(whole))
    throw InputError("cannot write {}: name a file in a folder that exists", file.string());
  const Path partial = whole.string() + ".partial";
  runClientTool(database, "pg_dump", {"--format=custom", "--file", partial}, "dump the database");
  fs::rename(partial, whole);
}

void restoreDatabase(Connection& database, const Path& file, bool replace) {
  if (!isFile(file))
    throw InputError("{} does not exist", file.string());
  const Outcome contents =
      run({.words = {postgresTool("pg_restore"), "--list", absolutePath(file)}});
  if (!contents.succeeded() || !contains(contents.output, " instruction_count "))
    throw InputError("{} was not written by `nightjar db dump`", file.string());
  if (!replace && !database.query("SELECT 1 FROM run LIMIT 1").empty())
    throw InputError("the database already holds runs; add --replace to discard them");
  runClientTool(database, "pg_restore",
                {"--single-transaction", "--clean", "--if-exists", absolutePath(file)},
                "restore the database");
  migrate(database);
}

} // namespace nightjar
