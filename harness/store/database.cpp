#include "harness/store/database.h"

#include "harness/store/private_server.h"
#include "harness/support/error.h"
#include "harness/support/interrupt.h"
#include "harness/support/log.h"
#include "harness/support/places.h"

#include <algorithm>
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
constexpr int outboxLock = 0x4E4A0801;

bool tryLock(Connection& database, int kind, const std::string& name) {
  return database.query("SELECT pg_try_advisory_lock($1, hashtext($2)) AS got", {kind, name})[0]
      .boolean("got");
}

/// The password goes through a file that only we can read, not through arguments or environment.
void runClientTool(Connection& database, const std::string& tool, const Strings& arguments,
                   std::string_view purpose) {
  const ScratchFolder scratch;
  std::string service = "[nightjar]\n";
  for (const auto& [key, value] : database.settings())
    if (key != "service")
      service += fmt::format("{}={}\n", key, value);
  writeFile(scratch.path() / "service", service);
  Command command{.words = {postgresTool(tool), "--no-password", "--dbname=service=nightjar"}};
  append(command.words, arguments);
  command.environment["PGSERVICEFILE"] = scratch.path() / "service";
  runChecked(command, purpose);
}

/// Whether a migration makes it. `kind` is "TABLE", say.
bool isOurs(const std::string& kind, const std::string& name) {
  const std::string creation = fmt::format("CREATE {} {} ", kind, name);
  return name == "migration" || std::ranges::any_of(migrations, [&](std::string_view script) {
           return contains(script, creation);
         });
}

/// A script that drops all that is ours or in the dump. An older dump does not know our newer
/// tables, which would be left over and keep the others from being dropped. Nothing cascades, so a
/// view of the user's that the dump lacks stops the restore and is not lost.
std::string clearingScript(Connection& database, const std::string& contents) {
  std::map<std::string, Strings> doomed;
  for (const Row& row : database.query(R"(
           SELECT CASE relkind WHEN 'r' THEN 'TABLE' WHEN 'v' THEN 'VIEW'
                               ELSE 'MATERIALIZED VIEW' END AS kind,
                  nspname, relname, format('%I.%I', nspname, relname) AS quoted,
                  nspname = current_schema() AS here
           FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace
           WHERE relkind IN ('r', 'v', 'm') AND nspname !~ '^(pg_|information_schema$)')")) {
    const std::string kind = row.text("kind");
    if ((row.boolean("here") && isOurs(kind, row.text("relname"))) ||
        contains(contents,
                 fmt::format(" {} {} {} ", kind, row.text("nspname"), row.text("relname"))))
      doomed[kind].push_back(row.text("quoted"));
  }
  std::string script;
  for (const char* kind : {"MATERIALIZED VIEW", "VIEW", "TABLE"})
    if (doomed.contains(kind))
      script += fmt::format("DROP {} {};\n", kind, join(doomed[kind], ", "));
  return script;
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

bool tryLockCompiler(Connection& database, const std::string& compiler) {
  return tryLock(database, compilerLock, compiler);
}

void lockOutbox(Connection& database) {
  while (!tryLock(database, outboxLock, ""))
    sleepFor(0.2);
}

void unlockOutbox(Connection& database) {
  database.query("SELECT pg_advisory_unlock($1, hashtext(''))", {outboxLock});
}

void lockCompiler(Connection& database, const std::string& compiler) {
  for (int attempt = 0; !tryLockCompiler(database, compiler); ++attempt) {
    if (attempt == 10)
      log::note("waiting for another nightjar that watches {} in this database", compiler);
    sleepFor(0.2);
  }
}

bool tryLockCompilerUntilCommit(Connection& database, const std::string& compiler) {
  return database
      .query("SELECT pg_try_advisory_xact_lock($1, hashtext($2)) AS got",
             {compilerLock, compiler})[0]
      .boolean("got");
}

void dumpDatabase(Connection& database, const Path& file) {
  const Path whole = absolutePath(file);
  if (!isFolder(whole.parent_path()) || isFolder(whole))
    throw InputError("cannot write {}: name a file in a folder that exists", file.string());
  const Path partial = whole.string() + ".partial";
  runClientTool(database, "pg_dump",
                {"--no-owner", "--no-privileges", "--format=custom", "--file", partial},
                "dump the database");
  fs::rename(partial, whole);
}

void restoreDatabase(Connection& database, const Path& file, bool replace) {
  if (!isFile(file))
    throw InputError("{} does not exist", file.string());
  const Outcome contents =
      run({.words = {postgresTool("pg_restore"), "--list", absolutePath(file)}});
  if (!contents.succeeded())
    throw InputError("{} was not written by `nightjar db dump`, or is damaged or compressed ({})",
                     file.string(), printable(lastLines(contents.errors, 1)));
  if (!contains(contents.output, " instruction_count "))
    throw InputError("{} was not written by `nightjar db dump`", file.string());
  if (!replace &&
      !database.query("SELECT FROM run UNION ALL SELECT FROM imported_run LIMIT 1").empty())
    throw InputError("the database already holds runs; add --replace to discard them");
  const ScratchFolder scratch;
  const Path clear = scratch.path() / "clear.sql";
  const Path fill = scratch.path() / "fill.sql";
  writeFile(clear, clearingScript(database, contents.output));
  runChecked({.words = {postgresTool("pg_restore"), "--no-owner", "--no-privileges", "--clean",
                        "--if-exists", "--file", fill, absolutePath(file)}},
             "read " + file.string());
  const std::string checkVersion = fmt::format(
      "RESET search_path; DO $$ BEGIN IF (SELECT max(version) FROM migration) > {} THEN "
      "RAISE 'the dump is from a newer Nightjar; upgrade Nightjar'; END IF; END $$",
      newestVersion);
  runClientTool(database, "psql",
                {"--no-psqlrc", "--quiet", "--single-transaction", "--set=ON_ERROR_STOP=1",
                 "--file", clear, "--file", fill, "--command", checkVersion, "--command",
                 "ANALYZE"},
                "restore the database");
  migrate(database);
}

} // namespace nightjar
