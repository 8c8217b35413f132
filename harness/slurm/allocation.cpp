#include "harness/slurm/allocation.h"

#include "harness/slurm/lease.h"
#include "harness/support/error.h"
#include "harness/support/interrupt.h"
#include "harness/support/log.h"
#include "harness/support/places.h"
#include "harness/support/stopwatch.h"

#include <csignal>
#include <cstdlib>

#include <sys/stat.h>

namespace nightjar::slurm {
namespace {

constexpr std::string_view ping = "ping";
constexpr std::string_view farewell = "farewell";

/// Only its owner can enter it, since letters hold the environment.
Path makeFolder(const Path& parent) {
  fs::create_directories(parent);
  std::string name = parent / "job-XXXXXX";
  if (::mkdtemp(name.data()) == nullptr)
    throw Fault("cannot make a folder in {}: {}", parent.string(), lastError());
  return name;
}

/// Spares the controller: a question a second at first, and later two a minute.
class Pace {
public:
  bool isDue() {
    if (sinceLast_.seconds() < std::min(sinceStart_.seconds() / 10, 30.0))
      return false;
    sinceLast_ = {};
    return true;
  }
  double seconds() const { return sinceStart_.seconds(); }

private:
  Stopwatch sinceStart_;
  Stopwatch sinceLast_;
};

} // namespace

Allocation::Allocation(const Request& request, std::string name, const Path& parent,
                       double waitSeconds)
    : name_(std::move(name)), folder_(makeFolder(parent)),
      mailbox_(folder_, Mailbox::Side::Submitter), lease_(renewLease(folder_)) {
  try {
    id_ = submit(request, name_, folder_, {programPath(), "slurm-worker", folder_});
    awaitGreeting(waitSeconds);
  } catch (...) {
    end();
    throw;
  }
}

Allocation::~Allocation() {
  end();
}

void Allocation::awaitGreeting(double waitSeconds) {
  Pace pace;
  const std::string letter = *mailbox_.receive([&] {
    log::progress(fmt::format("waiting for the Slurm job {}", id_));
    if (pace.seconds() > waitSeconds)
      throw Fault("the Slurm job {} did not start within {:g} s; see `sinfo`, or raise max_wait",
                  id_, waitSeconds);
    if (pace.isDue() && stateOf(id_) == "")
      lose(fmt::format("ended before it answered; its node must reach {} and {}",
                       folder_.parent_path().string(), programPath().string()));
  });
  greeting_ = {firstLine(letter), letter.substr(letter.find('\n') + 1)};
  resting_ = true;
}

void Allocation::lose(const std::string& cause) {
  resting_ = false;
  const std::string said = isFile(folder_ / "log") ? lastLines(readFile(folder_ / "log"), 2) : "";
  throw LostMachine("the Slurm job {} {}{}", id_, cause, said.empty() ? "" : " (" + said + ")");
}

void Allocation::requireRunning() {
  // Hours of work are worth waiting for a controller that is being restarted.
  constexpr double patienceSeconds = 300;
  std::optional<std::string> state = stateOf(id_);
  for (const Stopwatch waited; !state && waited.seconds() < patienceSeconds; state = stateOf(id_)) {
    sleepFor(5);
    mailbox_.send(ping);
    mailbox_.receive([] {}, 30);
  }
  if (state != "RUNNING")
    lose(!state ? "cannot be seen, as Slurm does not answer"
                : "was taken from us" + (state->empty() ? "" : " and is " + *state));
}

std::string Allocation::ask(std::string_view letter) {
  resting_ = false;
  mailbox_.send(letter);
  Pace pace;
  std::string reply = *mailbox_.receive([&] {
    // A controller that is being restarted does not stop its jobs.
    if (pace.isDue() && stateOf(id_).value_or("RUNNING") != "RUNNING")
      requireRunning();
  });
  resting_ = true;
  return reply;
}

void Allocation::requireAnswering() {
  sleepFor(0.2);
  ask(ping);
  requireRunning();
}

void Allocation::end() noexcept {
  try {
    // A worker that is told to go leaves a completed job in the accounts, not a cancelled one.
    if (resting_ && interruptSignal() == 0) {
      mailbox_.send(farewell);
      for (const Stopwatch waited; waited.seconds() < 2 && stateOf(id_) == "RUNNING";)
        sleepFor(0.05);
    }
    lease_ = {};
    // Without its folder a worker ends by itself, even if we can start no `scancel` any more.
    std::error_code busy;
    fs::remove_all(folder_, busy);
    if (!id_.empty() && interruptSignal() == 0)
      cancel(name_, id_);
  } catch (const std::exception& error) {
    log::writeProblem("warning", error.what());
  }
}

void serveAllocation(const Path& folder, const Greeting& greeting,
                     const std::function<std::string(const std::string&, Mailbox&)>& answer) {
  constexpr double longestRestSeconds = 60;
  // A requeued job finds this, and leaves it to the submitter to start over.
  if (::mkdir((folder / "begun").c_str(), 0700) != 0)
    throw Fault("cannot begin in {}: {}", folder.string(), lastError());
  const std::jthread lease = obeyLease(folder);
  // Times and time limits mean nothing once the job has been suspended.
  std::signal(SIGCONT, [](int) { std::raise(SIGTERM); });
  Mailbox mailbox(folder, Mailbox::Side::Node);
  mailbox.send(greeting.node + "\n" + greeting.processor);
  for (;;) {
    const std::optional<std::string> next = mailbox.receive([] {}, longestRestSeconds);
    if (!next || next == farewell)
      return;
    const std::string& letter = *next;
    const std::string reply = letter == ping ? letter : answer(letter, mailbox);
    throwIfInterrupted();
    mailbox.send(reply);
  }
}

} // namespace nightjar::slurm
