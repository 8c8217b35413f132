// One Slurm job of ours, in which `nightjar slurm-worker` answers letters until it is told to end.
//
// Whatever happens to the job (it is cancelled, requeued, suspended, runs out of time or loses its
// node) is a LostMachine. Slurm signals the program under test along with the worker, so an answer
// counts only if the job is still running after it has come.
#pragma once

#include "harness/slurm/mailbox.h"
#include "harness/slurm/queue.h"

#include <thread>

namespace nightjar::slurm {

/// What the worker says first.
struct Greeting {
  std::string node;
  std::string processor;
};

class Allocation {
public:
  /// Submits the job under `name`, with a folder of its own below `parent`, and waits for it.
  Allocation(const Request& request, std::string name, const Path& parent, double waitSeconds);
  /// Gives the node back.
  ~Allocation();
  Allocation(const Allocation&) = delete;
  Allocation& operator=(const Allocation&) = delete;

  const std::string& id() const { return id_; }
  const Greeting& greeting() const { return greeting_; }
  std::string ask(std::string_view letter);
  /// Throws LostMachine unless the job has been running undisturbed.
  void requireRunning();
  /// The same, and the worker itself must still answer: a node that is being shut down signals
  /// every process before Slurm knows of it.
  void requireAnswering();

private:
  void awaitGreeting(double waitSeconds);
  [[noreturn]] void lose(const std::string& cause);
  void end() noexcept;

  std::string name_;
  Path folder_;
  Mailbox mailbox_;
  std::jthread lease_;
  std::string id_;
  Greeting greeting_;
  /// Whether the worker is waiting for a letter.
  bool resting_ = false;
};

/// The worker's side: greets, and answers each letter with what `answer` returns. `answer` may use
/// the mailbox to ask back.
void serveAllocation(const Path& folder, const Greeting& greeting,
                     const std::function<std::string(const std::string&, Mailbox&)>& answer);

} // namespace nightjar::slurm
