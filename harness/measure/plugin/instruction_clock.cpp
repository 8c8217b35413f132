#include "harness/measure/plugin/instruction_clock.h"

#include <array>
#include <atomic>
#include <cstring>
#include <ctime>
#include <string_view>

namespace nightjar::plugin {
namespace {

constexpr Word second = 1'000'000'000;
constexpr std::int64_t noCall = -1;

/// The numbers of clock_gettime, with fields of 64 and of 32 bits. Little-endian machines only.
struct ClockCalls {
  std::string_view architecture;
  std::int64_t wide;
  std::int64_t narrow;
};

constexpr std::array<ClockCalls, 9> knownCalls = {{{"x86_64", 228, noCall},
                                                   {"aarch64", 113, noCall},
                                                   {"riscv64", 113, noCall},
                                                   {"loongarch64", 113, noCall},
                                                   {"mips64el", 5222, noCall},
                                                   {"ppc64le", 246, noCall},
                                                   {"arm", 403, 263},
                                                   {"i386", 403, 265},
                                                   {"mipsel", 4403, 4263}}};

struct Thread {
  Word executed = 0;
  Word origin = 0;
  bool timing = false;
  /// Of the system call that is under way.
  void* reading = nullptr;
  bool narrow = false;
  Word clock = 0;
  Word waitingSince = 0;
};

ClockCalls calls;
std::atomic<Word> executed;
std::atomic<Word> monotonicOrigin;
std::atomic<Word> processOrigin;
std::atomic<Word> waited;
std::atomic<int> timers;
thread_local Thread thread;

Word realNow() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (now.tv_sec * second) + now.tv_nsec;
}

/// Each clock starts at its first reading, since start-up parses files that change.
Word since(std::atomic<Word>& origin) {
  Word unset = 0;
  origin.compare_exchange_strong(unset, executed);
  return executed - origin;
}

Word read(Word clock) {
  if (clock == CLOCK_MONOTONIC) {
    // A benchmark that mostly sleeps would take hours to execute enough instructions.
    const Word slept = waited > second ? waited.load() : 0;
    return (since(monotonicOrigin) * nanosecondsPerInstruction) + slept;
  }
  thread.timing = !thread.timing;
  timers += thread.timing ? 1 : -1;
  if (clock == CLOCK_PROCESS_CPUTIME_ID)
    return since(processOrigin) * nanosecondsPerInstruction;
  if (thread.origin == 0)
    thread.origin = thread.executed;
  return (thread.executed - thread.origin) * nanosecondsPerInstruction;
}

template <typename Field>
void store(Word nanoseconds) {
  const std::array<Field, 2> fields = {static_cast<Field>(nanoseconds / second),
                                       static_cast<Field>(nanoseconds % second)};
  std::memcpy(thread.reading, fields.data(), sizeof fields);
}

} // namespace

bool chooseClockCalls(const char* architecture) {
  for (const ClockCalls& known : knownCalls)
    if (known.architecture == architecture)
      calls = known;
  return !calls.architecture.empty();
}

bool tick(Word instructions) {
  thread.executed += instructions;
  executed.fetch_add(instructions, std::memory_order_relaxed);
  return timers.load(std::memory_order_relaxed) > 0;
}

void beforeSyscall(std::int64_t number, Word clock, Word address, Word guestBase) {
  thread.reading = nullptr;
  thread.waitingSince = 0;
  if (number != calls.wide && number != calls.narrow) {
    if (thread.timing)
      thread.waitingSince = realNow();
    return;
  }
  if (clock != CLOCK_MONOTONIC && clock != CLOCK_PROCESS_CPUTIME_ID &&
      clock != CLOCK_THREAD_CPUTIME_ID)
    return;
  if (calls.narrow != noCall)
    address = static_cast<std::uint32_t>(address);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the guest's pointers reach us as numbers
  thread.reading = reinterpret_cast<void*>(address + guestBase);
  thread.narrow = number == calls.narrow;
  thread.clock = clock;
}

void afterSyscall(std::int64_t result) {
  if (thread.waitingSince != 0)
    waited += realNow() - thread.waitingSince;
  if (thread.reading == nullptr || result != 0)
    return;
  if (thread.narrow)
    store<std::uint32_t>(read(thread.clock));
  else
    store<Word>(read(thread.clock));
}

} // namespace nightjar::plugin
