#include "harness/support/interrupt.h"

#include "harness/support/error.h"

#include <atomic>
#include <csignal>

#include <poll.h>
#include <sys/eventfd.h>

namespace nightjar {
namespace {

std::atomic<int> received = 0;
int event = -1;

void onSignal(int signal) {
  received = signal;
  eventfd_write(event, 1);
}

} // namespace

void catchInterrupts() {
  event = eventfd(0, EFD_CLOEXEC);
  struct sigaction action{};
  action.sa_handler = onSignal;
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
  // Under nohup, a closed terminal must not end the night.
  if (std::signal(SIGHUP, SIG_IGN) != SIG_IGN)
    sigaction(SIGHUP, &action, nullptr);
}

int interruptSignal() {
  return received;
}

void throwIfInterrupted() {
  if (received != 0)
    throw Interrupted();
}

int interruptDescriptor() {
  return event;
}

void sleepFor(double seconds) {
  pollfd watched{event, POLLIN, 0};
  poll(&watched, 1, static_cast<int>(seconds * 1000));
  throwIfInterrupted();
}

} // namespace nightjar
