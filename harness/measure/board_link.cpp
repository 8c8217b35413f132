#include "harness/measure/board_link.h"

#include "harness/support/error.h"
#include "harness/support/interrupt.h"
#include "harness/support/log.h"
#include "harness/support/stopwatch.h"

#include <algorithm>

namespace nightjar {
namespace {

constexpr int sshFailure = 255;
/// Start-up files may print anything before it.
constexpr std::string_view opening = "\nnightjar begins\n";

constexpr const char* askForFacts = R"sh(
for tool in flock setsid sha256sum; do
  command -v $tool >/dev/null || { echo "it lacks $tool, which BusyBox and Debian have" >&2; exit 1; }
done
model=$(sed -n 's/^\(model name\|cpu model\|CPU part\|Hardware\|uarch\)[[:space:]]*: *//p' /proc/cpuinfo |
  sort -u | tr '\n' ' ')
echo "$(grep -c ^processor /proc/cpuinfo) x $model$(uname -m), $(uname -sr)"
case $(date +%N) in
  '' | *[!0-9]*) echo 'cut -d " " -f 1 /proc/uptime' ;;
  *) echo 'date +%s.%N' ;;
esac
if /usr/bin/time -f %M -o /dev/null true 2>/dev/null; then echo yes; else echo no; fi
)sh";

} // namespace

bool isSshComplaint(const std::string& messages) {
  return std::ranges::any_of(
      std::initializer_list<std::string_view>{
          "ssh: ", "Connection closed by ", "Connection reset by ", "closed by remote host",
          "client_loop: ", "kex_exchange_identification", "Permission denied (",
          "Host key verification failed", "Timeout, server "},
      [&](std::string_view sign) { return contains(messages, sign); });
}

BoardLink& BoardLink::to(const Board& board) {
  static std::mutex mutex;
  static std::map<std::pair<std::string, Strings>, BoardLink> links;
  const std::lock_guard lock(mutex);
  return links.try_emplace({board.host + " " + shellJoin(board.launcher), board.ssh}, board)
      .first->second;
}

Strings BoardLink::ssh(const Strings& options) const {
  Strings words = {board_.ssh.front(), "-S", folder_.path() / "socket"};
  append(words, options);
  words.insert(words.end(), board_.ssh.begin() + 1, board_.ssh.end());
  append(words, {"--", board_.host});
  return words;
}

void BoardLink::connect() {
  constexpr double patienceSeconds = 120;
  if (master_ && master_->isRunning())
    return;
  const Path socket = folder_.path() / "socket";
  const Path logFile = folder_.path() / "log";
  master_.reset();
  fs::remove(socket);
  log::progress("connecting to " + board_.host);
  master_.emplace(Command{.words = ssh({"-M", "-N", "-oControlPersist=no"}), .logFile = logFile});
  for (const Stopwatch waited; master_->isRunning() && waited.seconds() < patienceSeconds;) {
    if (fs::exists(socket))
      return;
    sleepFor(0.01);
  }
  master_.reset();
  const std::string said = replaceAll(lastLines(readFile(logFile), 3), "\r", "");
  if (contains(said, "Host key verification failed"))
    throw Fault("the host key of {} is unknown or has changed; check it, and put it into "
                "~/.ssh/known_hosts or the target's \"known_hosts\". ssh says: {}",
                board_.host, said);
  if (contains(said, "Permission denied"))
    throw Fault("{} does not let us in without a password; name a key with \"identity\". "
                "ssh says: {}",
                board_.host, said);
  throw LostMachine("cannot reach {}: {}", board_.host, said);
}

std::string BoardLink::ask(const std::string& script, const Path& input) {
  const std::lock_guard lock(mutex_);
  connect();
  // Without the shared connection, ssh would quietly make one of its own.
  Strings words = ssh({"-oControlMaster=no", "-oProxyCommand=false"});
  words.push_back("exec sh -c " +
                  shellQuote(fmt::format("printf {}\n{}", shellQuote(opening), script)));
  const Outcome outcome = run({.words = words, .inputFile = input});
  const std::size_t start = outcome.output.find(opening);
  if (outcome.ending != Ending::Exited || outcome.code == sshFailure) {
    master_.reset();
    throw LostMachine("the connection to {} was lost", board_.host);
  }
  if (!outcome.succeeded() || start == std::string::npos)
    throw Fault("cannot work on {}: {}", board_.host, lastLines(outcome.errors, 3));
  return outcome.output.substr(start + opening.size());
}

const BoardLink::Facts& BoardLink::facts() {
  const std::lock_guard lock(mutex_);
  if (!facts_) {
    const std::string tryLauncher = fmt::format(
        R"({} true >/dev/null || {{ echo '"run" of the target cannot start a program' >&2; exit 1; }})",
        shellJoin(board_.launcher));
    Strings lines = split(ask(tryLauncher + askForFacts), '\n');
    lines.resize(3);
    facts_ = {printable(join(splitWords(lines[0]), " ")), lines[1], lines[2] == "yes"};
  }
  return *facts_;
}

} // namespace nightjar
