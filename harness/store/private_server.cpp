#include "harness/store/private_server.h"

#include "harness/store/connection.h"
#include "harness/support/error.h"
#include "harness/support/interrupt.h"
#include "harness/support/log.h"
#include "harness/support/places.h"
#include "harness/support/stopwatch.h"
#include "harness/support/tools.h"

#include <fstream>

#include <pwd.h>
#include <sys/stat.h>
#include <unistd.h>

namespace nightjar {
namespace {

constexpr double patienceSeconds = 120;

/// The account that runs the server, or nothing if it is our own.
const passwd* serverAccount() {
  if (geteuid() != 0)
    return nullptr;
  for (const char* name : {"postgres", "nobody"})
    if (const passwd* account = getpwnam(name))
      return account;
  throw Fault("PostgreSQL cannot run as root, and there is no account \"postgres\"; {}",
              installAdvice("initdb"));
}

/// PostgreSQL refuses to start while the process in its lock file exists, even if that is a killed
/// server that nobody has collected, or another program that got the number after a restart.
bool isStale(const Path& lockFile) {
  std::string process;
  if (!std::getline(std::ifstream(lockFile), process))
    return isFile(lockFile); // Emptied by a power cut.
  std::string status;
  return std::getline(std::ifstream("/proc/" + process + "/stat"), status) &&
         (contains(status, ") Z ") || !contains(status, "(postgres)"));
}

} // namespace

Path postgresTool(const std::string& name, const std::string& major) {
  Path newest;
  for (const Path& version : listFolder("/usr/lib/postgresql")) {
    const auto numberOf = [](const Path& path) { return parseNumber(path.filename().string()); };
    if (isExecutable(version / "bin" / name) && (major.empty() || version.filename() == major) &&
        numberOf(version) > numberOf(newest))
      newest = version;
  }
  return newest.empty() ? requireTool(name) : newest / "bin" / name;
}

std::string PrivateServer::connectionString() const {
  constexpr std::size_t longestSocketFolder = 90;
  const std::string path = folder_;
  const bool plain =
      path.size() <= longestSocketFolder && shellQuote(path) == path && !contains(path, ",");
  return fmt::format("host={} port=5432 user=nightjar dbname=postgres",
                     plain ? path : plainAlias(folder_).string());
}

Command PrivateServer::command(const std::string& tool, const Strings& arguments) const {
  const Path version = folder_ / "data/PG_VERSION";
  Command command{.words = {postgresTool(tool, isFile(version) ? trim(readFile(version)) : "")},
                  .folder = "/",
                  .environment = fixedEnvironment(),
                  .handedFolder = folder_,
                  .limits = {.seconds = patienceSeconds}};
  append(command.words, arguments);
  if (const passwd* account = serverAccount()) {
    command.limits.user = account->pw_uid;
    command.limits.group = account->pw_gid;
  }
  return command;
}

void PrivateServer::create() const {
  log::note("creating a private PostgreSQL in {}", folder_.string());
  fs::create_directories(folder_);
  fs::permissions(folder_, fs::perms::owner_all);
  const passwd* account = serverAccount();
  if (account != nullptr && chown(folder_.c_str(), account->pw_uid, account->pw_gid) != 0)
    throw Fault("cannot give {} to the account {}: {}", folder_.string(), account->pw_name,
                lastError());
  removeTree(folder_ / "partial");
  runChecked(command("initdb", {"--pgdata", handedFolderPath() + "/partial", "--username=nightjar",
                                "--auth-local=trust", "--auth-host=reject", "--encoding=UTF8",
                                "--no-locale", "--no-instructions"}),
             "create the private database");
  fs::rename(folder_ / "partial", folder_ / "data");
}

bool PrivateServer::isRunning() const {
  bool ready = false;
  return isFolder(folder_) && Connection::answers(connectionString(), ready);
}

bool PrivateServer::waitUntilReady() const {
  bool ready = false;
  for (const Stopwatch waited; Connection::answers(connectionString(), ready) && !ready;) {
    if (waited.seconds() > patienceSeconds)
      throw Fault("the private PostgreSQL takes no connections; see {}",
                  (folder_ / "log").string());
    sleepFor(0.05);
  }
  return ready;
}

void PrivateServer::start() const {
  trimLog();
  if (isFolder(folder_) && waitUntilReady())
    return;
  const FileLock lock(folder_.string() + ".lock", "another nightjar to start the database");
  if (!isFolder(folder_ / "data"))
    create();
  const std::string inside = handedFolderPath();
  Command start = command("pg_ctl", {"start", "--silent", "--wait", "--pgdata", inside + "/data",
                                     "--log", inside + "/log", "--options",
                                     "-c listen_addresses='' -p 5432 -k " + inside});
  start.limits.startsDaemon = true;
  // The remains of a killed server, or one that a killed nightjar was starting, need a moment.
  for (int attempt = 0; attempt < 20; ++attempt) {
    if (waitUntilReady())
      return;
    for (const Path& pidFile : {folder_ / "data/postmaster.pid", folder_ / ".s.PGSQL.5432.lock"})
      if (isStale(pidFile))
        fs::remove(pidFile);
    if (!run(start).succeeded())
      sleepFor(0.25);
  }
  const Path logFile = folder_ / "log";
  throw Fault("the private PostgreSQL does not start; the end of {}:\n{}", logFile.string(),
              indent(isFile(logFile) ? lastLines(readFile(logFile), 4) : "", "    "));
}

void PrivateServer::trimLog() const {
  constexpr std::uintmax_t mostBytes = 8 << 20;
  constexpr std::size_t keptLines = 1000;
  const Path logFile = folder_ / "log";
  if (!isFile(logFile) || fs::file_size(logFile) <= mostBytes)
    return;
  writeFile(folder_ / "log.old", lastLines(readFile(logFile), keptLines));
  fs::resize_file(logFile, 0); // The server appends, so it goes on at the start.
}

bool PrivateServer::stop() const {
  if (!isRunning())
    return false;
  runChecked(command("pg_ctl", {"stop", "--silent", "--wait", "--mode=fast", "--pgdata",
                                handedFolderPath() + "/data"}),
             "stop the private database");
  return true;
}

} // namespace nightjar
