// Opening the database, bringing its schema up to date, and copying it out and in.
#pragma once

#include "harness/store/connection.h"
#include "harness/support/files.h"

namespace nightjar {

/// The value of NIGHTJAR_DB, if it names a database of the user's.
std::optional<std::string> chosenDatabase();

/// Connects to NIGHTJAR_DB, or else to the private server, which is started if need be. Migrates.
Connection openDatabase();

/// Applies the migrations that are missing, in one transaction and under a lock.
void migrate(Connection& database);
int schemaVersion(Connection& database);

/// Waits until no other nightjar works on this compiler's regressions, from any machine. The lock
/// lasts as long as the connection.
void lockCompiler(Connection& database, const std::string& compiler);
/// The same lock without waiting, for the rest of the transaction.
bool tryLockCompilerUntilCommit(Connection& database, const std::string& compiler);
bool tryLockCompiler(Connection& database, const std::string& compiler);
void lockOutbox(Connection& database);
void unlockOutbox(Connection& database);

void dumpDatabase(Connection& database, const Path& file);
/// Refuses a database that holds runs, unless `replace`. All or nothing.
void restoreDatabase(Connection& database, const Path& file, bool replace);

} // namespace nightjar
