#include "harness/measure/board.h"

#include "harness/measure/board_link.h"
#include "harness/support/hash.h"
#include "harness/support/retry.h"

#include <cmath>
#include <csignal>

namespace nightjar {
namespace {

/// The dot fails if we have gone while the script waited for its turn.
constexpr const char* takeTurn = R"sh(
lock=/tmp/nightjar-board.lock
[ -e $lock ] || (umask 0; : >$lock)
exec 9<$lock
flock 9 && printf . && mkdir -p -- {0}/files && cd -- {0} || exit 1
)sh";

/// Takes a file from standard input, after making room by dropping those that were used longest
/// ago.
constexpr const char* receiveFile = R"sh(
for old in $(ls -tr files); do
  [ "$(du -sk files | cut -f 1)" -gt {roomKibibytes} ] || break
  case "{needed}" in *$old*) ;; *) rm -f "files/$old" ;; esac
done
# If the network goes away without a word, sshd would leave us the lock for hours.
$(command -v timeout >/dev/null && echo timeout 900) cat >arriving && mv arriving files/{hash}
)sh";

constexpr const char* listMissing = R"sh(
missing=
for hash in {needed}; do
  if [ -f files/$hash ] && [ "$(sha256sum <files/$hash)" = "$hash  -" ]; then touch files/$hash
  else missing="$missing $hash"; fi
done
[ -z "$missing" ] || {{ printf '\nmissing%s\n' "$missing"; exit 0; }}
rm -rf run ending late memory
)sh";

/// Once a second the watchdog writes to us. It ends the program when that fails or the time is up.
constexpr const char* runAndReport = R"sh(
setsid sh -c {timed} 9<&- >/dev/null 2>&1 &
program=$!
(
  trap 'kill $!; exit' TERM
  trap '' PIPE
  left={seconds}
  while [ $((left -= 1)) -ge 0 ]; do sleep 1 >/dev/null & wait $!; printf . || break; done
  [ $left -ge 0 ] || : >late
  kill -9 -$program
) 9<&- 2>/dev/null &
watchdog=$!
wait $program
{{ kill $watchdog; kill -9 -$program; wait; }} 2>/dev/null
rm -rf run
if [ -s ending ]; then ending=$(cat ending); elif [ -e late ]; then ending='late 0 0'; else ending='lost 0 0'; fi
memory=$(tail -n 1 memory 2>/dev/null)
printf '\nended %s %s %s %s\n' "$ending" "${{memory:-0}}" "$(df -Pk . | awk 'END {{ print $4 }}')" "$(wc -c <out)"
tail -c 16384 err >>out
exec 8<out && rm out && exec 9<&- && cat <&8
)sh";

class BoardRun {
public:
  BoardRun(const Board& board, const Program& program, const Path& executable,
           const Strings& arguments)
      : board_(board), program_(program), arguments_(arguments), link_(BoardLink::to(board)) {
    add("program", executable);
    for (const std::string& input : program.inputs)
      add(input, program.folder / input);
    if (!program.standardInput.empty())
      standardInput_ = "../files/" + add("", program.folder / program.standardInput);
  }

  Outcome attempt();

private:
  std::string add(const std::string& name, const Path& file);
  std::string timedCommand() const;
  std::string script() const;
  void send(const std::string& hash);
  Outcome read(const Strings& fields, const std::string& streams) const;

  const Board& board_;
  const Program& program_;
  const Strings& arguments_;
  BoardLink& link_;
  std::map<std::string, Path> filesByHash_;
  std::map<std::string, std::string> hashesByName_;
  std::string needed_;
  std::string standardInput_ = "/dev/null";
};

std::string BoardRun::add(const std::string& name, const Path& file) {
  std::string hash = sha256Of(file);
  if (filesByHash_.emplace(hash, file).second)
    needed_ += " " + hash;
  if (!name.empty())
    hashesByName_[name] = hash;
  return hash;
}

std::string BoardRun::timedCommand() const {
  constexpr std::uint64_t blockBytes = 512;
  const BoardLink::Facts& facts = link_.facts();
  Strings words = {"env", "-i"};
  for (const auto& [name, value] : fixedEnvironment())
    words.push_back(fmt::format("{}={}", name, value));
  if (facts.tellsMemory)
    append(words, {"/usr/bin/time", "-f", "%M", "-o", "../memory"});
  append(words, board_.launcher);
  words.emplace_back("./program");
  append(words, arguments_);
  return fmt::format("cd run; ulimit -c 0; ulimit -f {}; start=$({}); {} <{} >../out 2>../err; "
                     "status=$?; echo $status $start $({}) >../ending",
                     program_.outputLimit / blockBytes + 2, facts.clock, shellJoin(words),
                     standardInput_, facts.clock);
}

std::string BoardRun::script() const {
  std::string text = fmt::format(takeTurn, shellQuote(board_.folder)) +
                     fmt::format(listMissing, fmt::arg("needed", needed_));
  for (const auto& [name, hash] : hashesByName_)
    text += fmt::format("mkdir -p {} && cp files/{} {} || exit 1\n",
                        shellQuote(("run" / Path(name)).parent_path().string()), hash,
                        shellQuote("run/" + name));
  return text + "chmod +x run/program && : >out && : >err || exit 1" +
         fmt::format(runAndReport, fmt::arg("timed", shellQuote(timedCommand())),
                     fmt::arg("seconds", std::llround(std::ceil(program_.timeout))));
}

void BoardRun::send(const std::string& hash) {
  const Path& file = filesByHash_.at(hash);
  const std::uint64_t bytes = std::min(fs::file_size(file), board_.cacheBytes);
  link_.ask(fmt::format(takeTurn, shellQuote(board_.folder)) +
                fmt::format(receiveFile, fmt::arg("needed", needed_), fmt::arg("hash", hash),
                            fmt::arg("roomKibibytes", (board_.cacheBytes - bytes) / 1024)),
            file);
}

/// The fields are "ended", the status, two times, and three sizes: memory, free space and output.
Outcome BoardRun::read(const Strings& fields, const std::string& streams) const {
  constexpr int shellSignals = 128;
  constexpr double leastFreeKibibytes = 1024;
  const auto number = [&](std::size_t index) { return parseNumber(fields[index]).value_or(0); };
  if (fields.size() == 7 && number(5) < leastFreeKibibytes)
    throw Fault("the disk that holds {} on {} is full", board_.folder, board_.host);
  if (fields.size() != 7 || fields[1] == "lost" || number(6) > static_cast<double>(streams.size()))
    throw LostMachine("{} was interrupted while it ran {}", board_.host, program_.test);
  Outcome outcome;
  outcome.ending = Ending::Exited;
  outcome.code = static_cast<int>(number(1));
  outcome.seconds = fields[1] == "late" ? program_.timeout : number(3) - number(2);
  outcome.peakBytes = static_cast<std::uint64_t>(number(4)) * 1024;
  outcome.output = streams.substr(0, static_cast<std::size_t>(number(6)));
  outcome.errors = streams.substr(outcome.output.size());
  // The watchdog sleeps, and so does not mind the clock.
  if (outcome.seconds < 0 || outcome.seconds > 1.1 * program_.timeout + 5)
    throw LostMachine("the clock of {} was set while it ran {}", board_.host, program_.test);
  // A shell cannot tell a signal from the exit status that stands for it.
  if (outcome.code > shellSignals && outcome.code < shellSignals + NSIG &&
      outcome.code != program_.expectedExit) {
    outcome.code -= shellSignals;
    outcome.ending = outcome.code == SIGXFSZ ? Ending::OutputLimit : Ending::Signalled;
  }
  if (outcome.seconds >= program_.timeout)
    outcome.ending = Ending::Timeout;
  else if (outcome.output.size() > program_.outputLimit)
    outcome.ending = Ending::OutputLimit;
  else if (outcome.peakBytes > program_.memoryLimit)
    outcome.ending = Ending::MemoryLimit;
  return outcome;
}

Outcome BoardRun::attempt() {
  // Between our turns, another user's files may push ours out.
  constexpr int mostRounds = 5;
  for (int round = 0; round < mostRounds; ++round) {
    log::progress(fmt::format("running {} on {}, once it is free", program_.test, board_.host));
    const std::string reply = link_.ask(script());
    const std::size_t start = reply.find('\n') + 1;
    const std::size_t end = reply.find('\n', start);
    if (end == std::string::npos)
      throw LostMachine("the answer of {} was cut short", board_.host);
    const Strings fields = splitWords(reply.substr(start, end - start));
    if (fields.empty() || fields[0] != "missing")
      return read(fields, reply.substr(end + 1));
    for (std::size_t i = 1; i < fields.size(); ++i)
      send(fields[i]);
  }
  throw Fault("files do not stay as they were copied in {} on {}; check its disk", board_.folder,
              board_.host);
}

} // namespace

Outcome runOnBoard(const Board& board, const Program& program, const Path& executable,
                   const Strings& arguments) {
  BoardRun run(board, program, executable, arguments);
  return retryingLosses([&] { return run.attempt(); });
}

std::string describeBoard(const Board& board) {
  return retryingLosses([&] { return BoardLink::to(board).facts().description; });
}

} // namespace nightjar
